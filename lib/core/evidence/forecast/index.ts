import { isNode } from '../../inventory';
import {
  listed,
  type Cluster,
  type DrainForecast,
  type EvidenceKind,
  type NodeForecast,
  type Trace,
} from '../../model';
import type { Live } from '../live';
import { Forecaster, type Leaver } from './forecaster';

const NOT_MODELLED = [
  'Pod affinity and anti-affinity, topology spread, host ports, priorities and preemption.',
  'Limits on attached volumes, dynamic resource allocation, quotas and admission webhooks.',
  'Nodes that this change or an autoscaler adds, and pods that are pending now.',
  'Where earlier waves have moved pods to: each wave starts from the pods as they were seen.',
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

/** Each host that is drained and comes back, with the most others that are out beside it. */
function wavesOf(
  cluster: Cluster,
  live: Live,
  trace: Trace,
  leavers: readonly Leaver[],
): Leaver[][] {
  const rebuilt = new Map(leavers.map((leaver) => [leaver.host, leaver]));
  const asLeaver = (host: string): Leaver =>
    rebuilt.get(host) ?? {
      host,
      node: live.nodes.byHost.get(host) ?? { name: cluster.machine(host).nodeName },
      drained: true,
      returns: true,
    };
  return trace.outages.map(({ returning, undrained }) =>
    returning
      .filter((host) => isNode(cluster, host) && (rebuilt.has(host) || !undrained.includes(host)))
      .map(asLeaver),
  );
}

/** What becomes of the pods on each Node that leaves or is drained. Undefined where none is. */
export function forecastDrains(
  cluster: Cluster,
  live: Live,
  trace: Trace,
  down: ReadonlySet<string>,
): DrainForecast | undefined {
  const leavers = leaversOf(cluster, live, trace);
  const waves = wavesOf(cluster, live, trace, leavers);
  const returning = new Set(waves.flat().map(({ host }) => host));
  const forGood = leavers.filter(({ host }) => !returning.has(host));
  const roomIsAdded = joiningWorkers(trace).some((host) => !returning.has(host));

  const nodes = new Map<string, NodeForecast>();
  const unseen = new Set<EvidenceKind>();
  for (const wave of [...waves, forGood].filter((one) => one.length > 0)) {
    const forecaster = new Forecaster(live, [...new Set([...wave, ...forGood])], down);
    for (const kind of gapsIn(live, forecaster, wave)) unseen.add(kind);
    const together = wave === forGood ? [] : wave.map(({ host }) => host);
    for (const [index, leaver] of wave.entries()) {
      if (nodes.has(leaver.host)) continue;
      const outWith = listed(together.toSpliced(index, 1));
      const forecast = forecaster.forecast(leaver, roomIsAdded);
      nodes.set(leaver.host, outWith ? { ...forecast, outWith } : forecast);
    }
  }
  if (nodes.size === 0) return undefined;
  return { nodes: [...nodes.values()], unseen: [...unseen], notModelled: NOT_MODELLED };
}

function gapsIn(live: Live, forecaster: Forecaster, leavers: readonly Leaver[]): EvidenceKind[] {
  const mountsClaims = leavers.some(({ node }) =>
    forecaster.evictedFrom(node.name).some(({ claims }) => claims),
  );
  const gaps: [EvidenceKind, boolean][] = [
    ['nodes', !forecaster.canPlace],
    ['pods', !live.pods.complete],
    ['budgets', !live.budgets.complete && leavers.some(({ drained }) => drained)],
    ['volumes', !live.volumes.complete && (mountsClaims || !live.pods.complete)],
  ];
  return gaps.filter(([, isUnseen]) => isUnseen).map(([kind]) => kind);
}
