import ipaddr from 'ipaddr.js';
import type { RunView } from '../../model/variables';
import { stringVar } from '../../variables';
import type { InventoryRule, Report } from '../rule';
import { sshEndpoint } from './connection';
import { groupBy, isIn, listOf, nodesOf, whereListed } from './nodes';
import { relistedHosts } from './relisted-hosts';

const ADDRESS_VARIABLES = ['ip', 'access_ip', 'ip6', 'access_ip6'];

interface Claim {
  host: string;
  kind: 'address' | 'SSH endpoint' | 'Node name';
  value: string;
  route?: string;
}

const FIXES: Record<Claim['kind'], string> = {
  address:
    "Give each host its own address. To reuse a machine's address, replace that host, so that it is removed first.",
  'SSH endpoint': 'Give each host its own ansible_host or ansible_port.',
  'Node name': 'Give each host its own kube_override_hostname.',
};

export const duplicateHost: InventoryRule = {
  id: 'duplicate-host',
  title: 'No two nodes share a name, address or SSH endpoint',
  severity: 'block',
  firesWhen: 'A Node name, a node address or an SSH endpoint is in use twice.',
  why: 'Kubespray would configure, or wipe, one machine as if it were another.',
  fix: 'Give each host its own name and address. Remove a host before its address is reused.',
  checkInventory(view) {
    return [...reusedNames(view), ...sharedClaims(view)];
  },
};

function reusedNames(view: RunView): Report[] {
  const nodes = new Set(nodesOf(view));
  const relisted = relistedHosts(view.inventory).filter(({ host }) => nodes.has(host));
  if (!relisted[0]) return [];
  const cases = relisted.map(({ host, lines }) => `${host} (lines ${lines.join(' and ')})`);
  return [
    {
      severity: 'block',
      message: `A name is listed twice with different addresses: ${listOf(cases)}. Ansible keeps only the last.`,
      fix: 'Give each machine its own name, or delete the line that is out of date.',
      hosts: [...new Set(relisted.map(({ host }) => host))],
      at: { file: view.inventory.source.hostsFile, line: relisted[0].lines[1] },
    },
  ];
}

function sharedClaims(view: RunView): Report[] {
  const claims = nodesOf(view).flatMap((host) => claimsOf(view, host));
  const byValue = groupBy(claims, ({ kind, value, route }) => `${kind} ${value} ${route ?? ''}`);
  const clashes = [...byValue.values()].filter((clash) => clash.length > 1);
  // Hosts that share an address usually share their SSH endpoint too: say it once.
  const distinct = [
    ...groupBy(clashes, (clash) => clash.map(({ host }) => host).join(' ')).values(),
  ].map(([first]) => first);

  return [...groupBy(distinct, ([{ kind }]) => kind).values()].map((ofKind): Report => {
    const [first] = ofKind;
    const { kind } = first[0];
    const cases = ofKind.map(
      (clash) => `${clash[0].value} (${listOf(clash.map(({ host }) => host))})`,
    );
    return {
      severity: 'block',
      message: `More than one node has the same ${kind}: ${listOf(cases)}.`,
      fix: FIXES[kind],
      hosts: [...new Set(ofKind.flat().map(({ host }) => host))],
      at: whereListed(view, first.at(-1)?.host),
    };
  });
}

function canonical(address: string): string {
  return address.includes(':') && ipaddr.IPv6.isValid(address)
    ? ipaddr.IPv6.parse(address).toString()
    : address.toLowerCase();
}

function claimsOf(view: RunView, host: string): Claim[] {
  const addresses = ADDRESS_VARIABLES.flatMap((name) => stringVar(view, host, name) || []);
  const ssh = sshEndpoint(view, host);
  const isDirect =
    ssh?.port === '22' && !ssh.route && ipaddr.IPv4.isValidFourPartDecimal(ssh.address);
  if (addresses.length === 0 && isDirect) addresses.push(ssh.address);

  const claims = [...new Set(addresses.map(canonical))].map((value): Claim => ({
    host,
    kind: 'address',
    value,
  }));
  if (ssh)
    claims.push({
      host,
      kind: 'SSH endpoint',
      value: `${canonical(ssh.address)} port ${ssh.port}`,
      route: ssh.route,
    });
  const nodeName =
    isIn(view, host, 'k8s_cluster') && stringVar(view, host, 'kube_override_hostname');
  if (nodeName) claims.push({ host, kind: 'Node name', value: nodeName.toLowerCase() });
  return claims;
}
