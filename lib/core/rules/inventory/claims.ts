import ipaddr from 'ipaddr.js';
import { isIpv4, stringVar, variablesSetIn } from '../../inventory';
import type { RunView } from '../../model';
import { SSH_ADDRESS, sshEndpoint } from './connection';
import { isIn, nodesOf } from './nodes';

const ADDRESS_VARIABLES = ['ip', 'access_ip', 'ip6', 'access_ip6'];
const NAMING_VARIABLES = [...ADDRESS_VARIABLES, ...SSH_ADDRESS, 'kube_override_hostname'];

/** Something that no other node may have. */
export interface Claim {
  host: string;
  kind: 'address' | 'SSH endpoint' | 'Node name';
  value: string;
  route?: string;
}

type Clash = [Claim, ...Claim[]];

function canonical(address: string): string {
  return address.includes(':') && ipaddr.IPv6.isValid(address)
    ? ipaddr.IPv6.parse(address).toString()
    : address.toLowerCase();
}

function claimsOf(view: RunView, host: string): Claim[] {
  const claims: Claim[] = [];
  for (const name of ADDRESS_VARIABLES) {
    const address = stringVar(view, host, name);
    const value = address && canonical(address);
    if (value && !claims.some((claim) => claim.value === value)) {
      claims.push({ host, kind: 'address', value });
    }
  }
  const ssh = sshEndpoint(view, host);
  if (ssh) {
    const { address, port, route } = ssh;
    const isNodeAddress = claims.length === 0 && port === '22' && !route && isIpv4(address);
    if (isNodeAddress) claims.push({ host, kind: 'address', value: address });
    claims.push({ host, kind: 'SSH endpoint', value: `${canonical(address)} port ${port}`, route });
  }
  const nodeName =
    isIn(view, host, 'k8s_cluster') && stringVar(view, host, 'kube_override_hostname');
  if (nodeName) claims.push({ host, kind: 'Node name', value: nodeName.toLowerCase() });
  return claims;
}

/** The nodes that share a name or an address with another, in any role. Only they can clash. */
function suspectsIn(view: RunView): readonly string[] {
  const nodes = nodesOf(view);
  const owners = new Map<string, string>();
  const suspects = new Set<string>();
  function note(host: string, text: string): void {
    const key = canonical(text);
    // A host owns its name from the start, so most names need no entry.
    if (key === host) return;
    const owner = view.inventory.hosts.has(key) ? key : owners.get(key);
    if (owner === undefined) owners.set(key, host);
    else if (owner !== host) suspects.add(owner).add(host);
  }
  // A variable that only defaults to the host's name adds nothing to that name.
  const isSet = (name: string): boolean =>
    view.plain(name) === undefined || variablesSetIn(view.inventory).has(name);
  const names = NAMING_VARIABLES.filter(isSet);
  nodes.forEach((host) => {
    note(host, host);
    // Most hosts repeat one address in each variable.
    let previous = host;
    names.forEach((name) => {
      const text = stringVar(view, host, name);
      if (!text || text === host || text === previous) return;
      note(host, text);
      previous = text;
    });
  });
  return suspects.size > 0 ? nodes.filter((host) => suspects.has(host)) : [];
}

/** The claims that more than one node makes, in the order of the first to make each. */
export function findClashes(view: RunView): Clash[] {
  const made: Clash[] = [];
  const byKind: Record<Claim['kind'], Map<string, Clash>> = {
    address: new Map(),
    'SSH endpoint': new Map(),
    'Node name': new Map(),
  };
  for (const host of suspectsIn(view)) {
    for (const claim of claimsOf(view, host)) {
      const key = claim.route ? `${claim.value} ${claim.route}` : claim.value;
      const earlier = byKind[claim.kind].get(key);
      if (earlier) {
        earlier.push(claim);
        continue;
      }
      made.push([claim]);
      byKind[claim.kind].set(key, made.at(-1)!);
    }
  }
  return made.filter((claims) => claims.length > 1);
}
