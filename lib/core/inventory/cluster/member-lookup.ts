import type { Cluster, Machine } from '../../model';
import { isSetByUser, stringVar } from '../variables/typed';
import { ETCD_PORTS, httpsUrl } from './address';
import { isNode } from './index';
import { declaredAddresses } from './machine';

export type Lookup =
  | { found: true }
  /** `fails` stops the playbook before the wipe; `skipped` wipes the host and keeps its member. */
  | { found: false; outcome: 'fails' | 'skipped'; reason: string };

export interface Removal {
  host: string;
  /** The voters at that moment. */
  members: readonly Machine[];
  hasFacts: boolean;
  hasNode: boolean;
  /** How many hosts `node` names. */
  targets: number;
}

/** Where a kubeadm member listens on a host that has `access_ip` and no `ip`. */
const DEFAULT_ROUTE = 'its default route’s address, which the inventory does not give';

function lookUpByPeerUrl(cluster: Cluster, removal: Removal, member: Machine): Lookup {
  const { host } = removal;
  const isOverridden = isSetByUser(cluster.view, host, 'etcd_peer_url');
  if (!isOverridden && !removal.hasFacts) {
    const reason = `it builds the peer URL from facts that cannot be gathered from ${host}`;
    return { found: false, outcome: 'fails', reason };
  }

  const { address } = cluster.machine(host);
  const sought = isOverridden
    ? stringVar(cluster.view, host, 'etcd_peer_url')
    : address && httpsUrl(address, ETCD_PORTS.main.peer);
  const actual = member.peerAddress && httpsUrl(member.peerAddress, ETCD_PORTS.main.peer);
  if (sought && !actual && !isOverridden) {
    const reason = `it looks for ${sought}, and the member is at ${DEFAULT_ROUTE}`;
    return { found: false, outcome: cluster.release.behaviour.memberNotFound, reason };
  }
  if (!sought || !actual || sought === actual || member.addressPresumed) return { found: true };
  const reason = `it looks for ${sought}, and the member is ${actual}`;
  return { found: false, outcome: cluster.release.behaviour.memberNotFound, reason };
}

function lookUpByAddress(cluster: Cluster, removal: Removal, member: Machine): Lookup {
  const { memberLookup, memberNotFound } = cluster.release.behaviour;
  const { host } = removal;
  const { ip, accessIp } = declaredAddresses(cluster.view, host);
  const sought = ip ?? accessIp;

  if (memberLookup === 'node-then-ip' || sought === undefined) {
    const goesByItsName = isNode(cluster, host) && cluster.machine(host).nodeName === host;
    if (!goesByItsName || !removal.hasNode || removal.targets > 1) {
      const reason = `it first asks Kubernetes for one Node named as \`node\` is, and there is none`;
      return { found: false, outcome: 'fails', reason };
    }
  }
  if (sought !== undefined && sought !== member.peerAddress) {
    const reason = `it looks for ${sought}, and the member's address is ${member.peerAddress ?? DEFAULT_ROUTE}`;
    return { found: false, outcome: memberNotFound, reason };
  }

  const address = member.peerAddress;
  const lookalike = removal.members.find(
    (other) => other.host !== host && address !== null && other.peerAddress?.includes(address),
  );
  if (memberLookup === 'ip-substring' && lookalike) {
    const reason = `it searches for ${address} as text, which also matches ${lookalike.host} at ${lookalike.peerAddress}`;
    return { found: false, outcome: 'fails', reason };
  }
  return { found: true };
}

/** Whether this release's `remove-node.yml` finds the etcd member of a leaving host. */
export function lookUpMember(cluster: Cluster, removal: Removal): Lookup {
  const { behaviour } = cluster.release;
  const member = removal.members.find((machine) => machine.host === removal.host);
  if (!cluster.roles.etcd.includes(removal.host)) {
    const reason = 'it removes members only for hosts in the etcd group';
    return { found: false, outcome: 'skipped', reason };
  }
  if (!member) {
    const reason = `${removal.host} is no longer a member`;
    return { found: false, outcome: behaviour.memberNotFound, reason };
  }
  return behaviour.memberLookup === 'peer-url'
    ? lookUpByPeerUrl(cluster, removal, member)
    : lookUpByAddress(cluster, removal, member);
}
