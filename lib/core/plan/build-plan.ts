import { observeCluster, startingFacts } from '../evidence';
import { bastionOptions, describeCluster, findRelease, inventoryChecksum } from '../inventory';
import {
  InputError,
  type Change,
  type Cluster,
  type ClusterState,
  type Plan,
  type PlanRequest,
  type PlanResult,
} from '../model';
import { labRunOf, planSteps, resolveIntent } from '../operations';
import { simulate } from '../simulate';
import { arrangeSteps } from './arrange';
import { withEstimates } from './estimates';
import { sealPlan } from './file';
import { finalSteps } from './final-steps';
import { judgeTrace } from './judge-trace';
import { overview } from './overview';
import { commandOf } from './own-steps';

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

/** Ansible would read a leading dash as an option, and a comma as a list of hosts. */
function usableInventoryPath(path: string): string {
  if (path === '' || /[\p{Cc},]/u.test(path)) {
    throw new InputError({
      cause: `${JSON.stringify(path)} cannot be given to Ansible as an inventory path`,
    });
  }
  return path.startsWith('-') ? `./${path}` : path;
}

/** All that the author wrote as commands or prose, which is stored as typed. */
export function typedTexts({ title, description = '', board = {}, steps = [] }: Change): string[] {
  const written = steps.flatMap((entry) => {
    if ('generated' in entry) return Object.values({ ...entry.edit, was: '' });
    return 'run' in entry || 'manual' in entry ? Object.values(entry) : [];
  });
  const texts = [title, description, ...Object.values(board), ...written];
  return texts.filter((text) => typeof text === 'string');
}

export type UnsealedResult = Omit<PlanResult, 'plan'> & { plan: Omit<Plan, 'digest'> };

/** Plans, simulates and judges a change. The same request always gives the same digest. */
export function buildPlan(request: PlanRequest): PlanResult {
  const result = buildUnsealedPlan(request);
  return { ...result, plan: sealPlan(result.plan) };
}

export function buildUnsealedPlan(request: PlanRequest): UnsealedResult {
  const { inventory, change, tag, treatAs } = request;
  const release = findRelease(tag, treatAs);
  const cluster = describeCluster(inventory, release);
  const statedDown = statedDownHosts(cluster, change);
  const live = observeCluster(cluster, request);
  const start = {
    cluster,
    state: statedState(cluster, change),
    ...startingFacts(live, statedDown),
  };
  const { down } = start;
  // A member that an earlier run could not start shows as dead, and its host answers all the same.
  for (const [host, { member }] of Object.entries(start.state?.hosts ?? {}))
    if (member === 'down' && !statedDown.includes(host)) down.delete(host);
  const inventoryPath = usableInventoryPath(request.inventoryPath);
  const intent = resolveIntent(cluster, change, down, start.unjoined);

  const preview = change.preview ?? false;
  const generated = planSteps({ ...start, tag, intent, inventoryPath, preview });
  const steps = arrangeSteps(request, generated.steps);
  const kept = new Set(steps.map(({ id }) => id));
  const omitted = generated.steps.filter(({ id }) => !kept.has(id));
  // An author who keeps none of the planner's steps has a procedure of their own.
  const missed =
    omitted.length < generated.steps.length ? omitted.filter((one) => !one.optional) : [];
  const trace = simulate(start, steps);
  const { judgement, context } = judgeTrace({
    ...{ cluster, tag, inventoryPath, down, statedDown, state: start.state },
    ...{ intent, trace, live, omitted: missed, typed: typedTexts(change) },
  });

  const finalInventory = trace.end.cluster.inventory;
  const ansibleOptions = bastionOptions(cluster);
  const estimated = withEstimates(
    finalSteps(steps, trace, request.isShared ? 'viewer' : 'owner'),
    request,
  );
  const outline = overview(context);
  const plan: UnsealedResult['plan'] = {
    formatVersion: 1,
    title: change.title,
    description: change.description,
    window: change.window,
    board: change.board,
    ...judgement,
    kubespray: {
      tag,
      treatedAs: tag === release.tag ? undefined : release.tag,
      ansibleCore: release.ansibleCore,
    },
    inventory: {
      path: inventoryPath,
      checksum: inventoryChecksum(inventory.source),
      finalChecksum: inventoryChecksum(finalInventory.source),
      ansibleOptions: ansibleOptions.length > 0 ? ansibleOptions : undefined,
    },
    ...outline,
    state: start.state,
    assumptions: [...outline.assumptions, ...estimated.assumptions],
    evidence: live.uses.length > 0 ? live.uses : undefined,
    drainForecast:
      live.pods.at === undefined && live.volumes.at === undefined ? undefined : context.forecast,
    decisions: generated.decisions,
    labRun: labRunOf(cluster, tag, estimated.steps),
    steps: estimated.steps,
    timeline: trace.moments.map((moment) => ({ ...moment, step: moment.step?.id ?? null })),
    pointOfNoReturn: trace.pointOfNoReturn,
  };

  return {
    plan,
    finalInventory,
    generatedOrder: generated.steps.map(({ id }) => id),
    generatedCommands: new Map(generated.steps.map((step) => [step.id, commandOf(step)])),
    inventories: new Map(
      steps.flatMap((step) => (step.kind === 'inventory' ? [[step.id, step.after]] : [])),
    ),
    omittedSteps: omitted.map(({ id, title }) => ({ id, title })),
  };
}
