import { isNode } from '../../inventory';
import type { Cluster, DrainForecast, EvidenceKind, Trace } from '../../model';
import type { Live } from '../live';
import { Forecaster, type Leaver } from './forecaster';

const NOT_MODELLED = [
  'Pod affinity and anti-affinity, topology spread, host ports, priorities and preemption.',
  'Limits on attached volumes, dynamic resource allocation, quotas and admission webhooks.',
  'Nodes that this change or an autoscaler adds, and pods that are pending now.',
  'Drains of hosts that stay, as by upgrade-cluster.yml.',
  'How long pods take to stop and to become Ready, and anything that changes after the evidence was taken.',
  'The scheduler’s own choice: pods are packed first-fit, so a tight fit can come out either way.',
];

function leaversOf(cluster: Cluster, live: Live, trace: Trace): Leaver[] {
  const lostNode = new Set(
    trace.events.flatMap((event) =>
      event.type === 'left' && event.role !== 'etcd' ? [event.host] : [],
    ),
  );
  const exits = trace.end.exits.filter(
    ({ host }) => lostNode.delete(host) && isNode(cluster, host),
  );
  return exits.map(({ host, wasUp, drained }) => ({
    host,
    node: live.nodes.byHost.get(host) ?? { name: cluster.machine(host).nodeName },
    drained: wasUp && drained,
  }));
}

export function joiningWorkers({ events }: Trace): string[] {
  return events.flatMap((event) =>
    event.type === 'joined' && event.role === 'worker' ? [event.host] : [],
  );
}

/** What becomes of the pods on each Node that leaves. Undefined where none does. */
export function forecastDrains(
  cluster: Cluster,
  live: Live,
  trace: Trace,
  down: ReadonlySet<string>,
): DrainForecast | undefined {
  const leavers = leaversOf(cluster, live, trace);
  if (leavers.length === 0) return undefined;
  const forecaster = new Forecaster(live, leavers, down);
  const mountsClaims = leavers.some(({ node }) =>
    forecaster.evictedFrom(node.name).some(({ claims }) => claims),
  );
  const gaps: [EvidenceKind, boolean][] = [
    ['nodes', !forecaster.canPlace],
    ['pods', !live.pods.complete],
    ['budgets', !live.budgets.complete && leavers.some(({ drained }) => drained)],
    ['volumes', !live.volumes.complete && (mountsClaims || !live.pods.complete)],
  ];
  const roomIsAdded = joiningWorkers(trace).length > 0;
  return {
    nodes: leavers.map((leaver) => forecaster.forecast(leaver, roomIsAdded)),
    unseen: gaps.filter(([, isUnseen]) => isUnseen).map(([kind]) => kind),
    notModelled: NOT_MODELLED,
  };
}
