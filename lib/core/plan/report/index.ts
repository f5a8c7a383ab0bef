import { findDrift, memberLabel, type Live } from '../../evidence';
import { isNode } from '../../inventory';
import type { Cluster, LiveReport, MachineRow, NodeFact, NodeReport } from '../../model';
import { DriftChanges } from '../../operations';
import { etcdReport } from './etcd';
import { describeIncident } from './incident';

function nodeReport({ nodes }: Live, node: NodeFact, host: string | null): NodeReport {
  const { name, state, cordoned, controlPlane, version, addresses = [] } = node;
  return { name, host, state, cordoned, controlPlane, version, addresses, at: nodes.timeOf(node) };
}

function hostRow(cluster: Cluster, live: Live, host: string): MachineRow {
  const node = live.nodes.byHost.get(host);
  const member = live.etcd.members.find((one) => one.host === host);
  const withoutNode = !isNode(cluster, host)
    ? 'not-expected'
    : live.nodes.complete
      ? 'missing'
      : 'unseen';
  const withoutMember = !cluster.etcdHosts.includes(host)
    ? 'not-expected'
    : member
      ? 'unseen'
      : 'missing';
  const isSeen = member && (member.listedAt ?? member.healthAt ?? member.statusAt) !== null;
  return {
    host,
    roles: cluster.rolesOf(host),
    address: cluster.machine(host).address,
    node: node ? nodeReport(live, node, host) : withoutNode,
    member: isSeen ? member : withoutMember,
  };
}

/** A forgotten Node and a forgotten member at one address are one machine. */
function strangerRows(live: Live): MachineRow[] {
  const members = new Set(live.etcd.members.filter(({ host }) => host === null));
  const unknown = {
    host: null,
    roles: [],
    node: 'not-expected',
    member: 'not-expected',
  } satisfies Partial<MachineRow>;
  const nodeRows = live.nodes.strangers.map((node): MachineRow => {
    const member = [...members].find((one) => node.addresses?.includes(memberLabel(one)));
    if (member) members.delete(member);
    return {
      ...unknown,
      address: node.addresses?.[0] ?? null,
      node: nodeReport(live, node, null),
      ...(member && { member }),
    };
  });
  return [
    ...nodeRows,
    ...[...members].map((member) => ({ ...unknown, address: memberLabel(member), member })),
  ];
}

function kubeletVersions({ nodes }: Live): LiveReport['versions']['kubelets'] {
  const counts = new Map<string, number>();
  for (const { version } of nodes.items) counts.set(version, (counts.get(version) ?? 0) + 1);
  return [...counts]
    .map(([version, count]) => ({ version, nodes: count }))
    .sort((a, b) => b.nodes - a.nodes);
}

export function liveReport(
  cluster: Cluster,
  live: Live,
  inventoryPath: string,
  tag = cluster.release.tag,
): LiveReport {
  const fixes = new DriftChanges(cluster, live, { inventoryPath, tag });
  return {
    evidence: live.uses,
    machines: [...cluster.hosts.map((host) => hostRow(cluster, live, host)), ...strangerRows(live)],
    eventsEtcd: live.eventsEtcd ? etcdReport(live, live.eventsEtcd) : null,
    versions: {
      inventory: cluster.settings.kubeVersion ?? null,
      apiServer: live.version?.server ?? null,
      kubelets: kubeletVersions(live),
    },
    certificatesExpireAt: live.expiries?.items[0]?.expires ?? null,
    drift: findDrift(cluster, live, fixes),
    incident: describeIncident(cluster, live, fixes),
  };
}
