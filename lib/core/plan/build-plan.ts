import { bastionOptions, controllerOf, inventoryChecksum } from '../inventory';
import { InputError, type Change, type Plan, type PlanRequest, type PlanResult } from '../model';
import { labRunOf, planSteps } from '../operations';
import { runFormOf, simulate } from '../simulate';
import { arrangeSteps } from './arrange';
import { withEstimates } from './estimates';
import { sealPlan } from './file';
import { finalSteps } from './final-steps';
import { judgeTrace } from './judge-trace';
import { nodeJobsOf } from './node-jobs';
import { overview } from './overview';
import { commandOf } from './own-steps';
import { startOf } from './starting-point';
import { endingIn, locatedIn } from './target';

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
  const { inventory, change } = request;
  const start = startOf(request, change);
  const { cluster, tag, live, intent, target } = start;
  const { release } = cluster;
  const inventoryPath = usableInventoryPath(request.inventoryPath);

  const preview = change.preview ?? false;
  const generated = planSteps({ ...start, inventoryPath, preview });
  const arranged = arrangeSteps(request, generated.steps);
  const steps = target ? endingIn(target, inventory, intent, arranged) : arranged;
  const kept = new Set(steps.map(({ id }) => id));
  const omitted = generated.steps.filter(({ id }) => !kept.has(id));
  // An author who keeps none of the planner's steps has a procedure of their own.
  const missed =
    omitted.length < generated.steps.length ? omitted.filter((one) => !one.optional) : [];
  const trace = simulate({ ...start, form: runFormOf(inventory, inventoryPath) }, steps);
  const { judgement, context } = judgeTrace({
    ...start,
    inventoryPath,
    trace,
    omitted: missed,
    formerTag: request.formerTag,
    windowEnd: change.window?.end,
    typed: [...typedTexts(change), ...intent.typed],
  });
  if (target) judgement.findings = locatedIn(target, cluster, judgement.findings);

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
      from: tag === request.tag ? undefined : { tag: request.tag, treatedAs: request.treatAs },
      ansibleCore: release.ansibleCore,
    },
    inventory: {
      path: inventoryPath,
      checksum: inventoryChecksum(inventory.source),
      finalChecksum: inventoryChecksum(finalInventory.source),
      ansibleOptions: ansibleOptions.length > 0 ? ansibleOptions : undefined,
    },
    profile: cluster.inventory.profile,
    controller: controllerOf(cluster, inventoryPath),
    ...outline,
    state: start.state,
    assumptions: [...outline.assumptions, ...estimated.assumptions],
    evidence: live.uses.length > 0 ? live.uses : undefined,
    drainForecast:
      live.pods.at === undefined && live.volumes.at === undefined ? undefined : context.forecast,
    decisions: generated.decisions,
    labRun: labRunOf(cluster, tag, estimated.steps),
    steps: estimated.steps,
    nodeJobs: nodeJobsOf(trace),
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
