// Where a change starts, for planning it and for judging it again.
import {
  observeCluster,
  silentHosts,
  startingFacts,
  type Live,
  type StartingFacts,
} from '../evidence';
import { describeCluster, findRelease, retagged } from '../inventory';
import {
  InputError,
  type Change,
  type Cluster,
  type ClusterRequest,
  type ClusterState,
  type Intent,
  type PlanRequest,
  type Settings,
} from '../model';
import { resolveIntent } from '../operations';
import { intentOfTarget, underPresentName } from './target';

export interface Start extends StartingFacts {
  /** The tag that the steps run under. An upgrade runs wholly from the new checkout. */
  tag: string;
  cluster: Cluster;
  live: Live;
  intent: Intent;
  /** The changed inventory that the intent was worked out from. */
  target: Cluster | undefined;
  state: ClusterState | undefined;
  statedDown: string[];
  broken: ReadonlySet<string>;
  running: Pick<Settings, 'etcdVersion' | 'kubeVersion'>;
}

function statedDownHosts(cluster: Cluster, { unreachable = [] }: Change): string[] {
  const index = unreachable.findIndex((host) => cluster.rolesOf(host).length === 0);
  if (index >= 0) {
    const cause = `unreachable: ${unreachable[index]} is not a cluster host in the inventory`;
    throw new InputError({ cause, path: ['unreachable', index] });
  }
  return [...new Set(unreachable)];
}

function statedState(cluster: Cluster, { state }: Change): ClusterState | undefined {
  const named = [...Object.keys(state?.hosts ?? {}), ...(state?.unannounced ?? [])];
  const former = state?.former.map(({ host }) => host) ?? [];
  const stranger = [
    ...named,
    ...(state?.joinEndpoints.filter((host) => !former.includes(host)) ?? []),
  ].find((host) => cluster.rolesOf(host).length === 0);
  if (stranger === undefined) return state;
  const cause = `state: ${stranger} is not a cluster host in the inventory`;
  throw new InputError({ cause, path: ['state'] });
}

/** Hosts whose member may show as dead, and whose machine answers all the same. */
function soundMachines({ operations = [], state }: Change, live: Live): string[] {
  const unstarted = Object.entries(state?.hosts ?? {}).filter(
    ([, { member }]) => member === 'down',
  );
  const named = operations.flatMap((one) => {
    if ('repair' in one) return silentHosts(live).includes(one.repair.host) ? [] : one.repair.host;
    // With no quorum every member is unhealthy, so only the author can say who is dead.
    return 'recover' in one
      ? [...live.etcd.members.flatMap(({ host }) => host ?? []), one.recover.from]
      : [];
  });
  return [...unstarted.map(([host]) => host), ...named];
}

export function startOf(
  request: ClusterRequest & Pick<PlanRequest, 'target'>,
  change: Change,
): Start {
  const { inventory, treatAs } = request;
  const before = describeCluster(inventory, findRelease(request.tag, treatAs));
  const [tag = request.tag] = (change.operations ?? []).flatMap((one) =>
    'upgrade' in one ? (one.upgrade.kubespray ?? []) : [],
  );
  const cluster =
    tag === request.tag
      ? before
      : describeCluster(retagged(inventory, request.tag, tag), findRelease(tag));
  const statedDown = statedDownHosts(cluster, change);
  const state = statedState(cluster, change);
  const live = observeCluster(cluster, request);
  const facts = startingFacts(live, statedDown);
  for (const host of soundMachines(change, live))
    if (!statedDown.includes(host)) facts.down.delete(host);
  const target =
    request.target && describeCluster(underPresentName(request.target, inventory), cluster.release);
  const resolve = (asked: Change): Intent =>
    resolveIntent({ ...facts, cluster, before, live }, asked);
  const intent = target ? intentOfTarget(cluster, target, change, resolve) : resolve(change);
  const { etcdVersion, kubeVersion } = before.settings;
  const running = { etcdVersion, kubeVersion: intent.upgrade?.from ?? kubeVersion };
  return {
    ...facts,
    tag,
    cluster,
    live,
    intent,
    target,
    state,
    statedDown,
    broken: new Set(intent.repairs),
    running,
  };
}
