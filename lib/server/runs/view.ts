import type { User } from '@/lib/contract/accounts';
import type { RunPage, RunView } from '@/lib/contract/runs';
import {
  actualTopology,
  afterOwed,
  checkBlock,
  closeGate,
  currentStep,
  deferrableHosts,
  deviations,
  draftKinds,
  editCommand,
  factsSoFar,
  findStep,
  hostsByOutcome,
  isSettled,
  isStopDue,
  leftCordoned,
  leftStopped,
  looksAfter,
  minutesLeft,
  movesOf,
  needsRecap,
  needsSecondPerson,
  operatorOf,
  outcomeText,
  retryOffer,
  runProgress,
  stateLeft,
  stepWarnings,
  stoppableWaves,
  takesConfirmation,
  timelinePosition,
  unprovenChecks,
} from '@/lib/core/carry';
import type { Step } from '@/lib/core/model';
import { windowFit } from '@/lib/core/plan';
import { workingFolderText } from '@/lib/core/render';
import { loadChange, type ChangeRow } from '../changes/store';
import { db } from '../db/client';
import { canRun } from '../permissions';
import { startObstacles } from '../review/start';
import { leaseOf } from './lease';
import { currentEditForOwner } from './secrets';
import { endOf, findRun, stamp, type LoadedRun } from './store';

function nextOf(run: LoadedRun, now: string, edit?: Step): RunView['next'] {
  const { plan, progress } = run;
  // With no step left, what is owed is a check that was overridden.
  const target = currentStep(progress) ?? unprovenChecks(progress)[0];
  if (!target || run.row.endedAt || isStopDue(progress)) return null;
  const { step } = target;
  const block = checkBlock(plan, progress);
  return {
    index: progress.steps.indexOf(target),
    command: 'command' in step ? step.command : editCommand(plan, edit ?? step),
    block: block ? { steps: block.checks.map(({ id }) => id), command: block.command } : null,
    needsRecap: needsRecap(step),
    takesConfirmation: takesConfirmation(target),
    isPointOfNoReturn: step.id === plan.pointOfNoReturn,
    needsSecondPerson: needsSecondPerson(run, step.id),
    warnings: stepWarnings(plan, progress, now),
  };
}

function retryOf({ plan, progress, events }: LoadedRun, edit?: Step): RunView['retry'] {
  const offer = retryOffer(plan, progress);
  if (!offer) return null;
  const { step: id, only } = offer;
  const retried = runProgress(plan, [
    ...events.map(({ event }) => event),
    { ...stamp(), type: 'step-started', step: id, only },
  ]);
  const { step } = findStep(retried, id)!;
  return {
    ...offer,
    command: 'command' in step ? step.command : editCommand(plan, edit?.id === id ? edit : step),
    looks: offer.lookFirst ? looksAfter(progress, id) : [],
  };
}

function timeOf({ plan, progress }: LoadedRun): RunView['time'] {
  const noReturn = progress.steps.find(({ step }) => step.id === plan.pointOfNoReturn);
  const isPast = noReturn !== undefined && (noReturn.attempts > 0 || isSettled(noReturn));
  return {
    minutesLeft: minutesLeft(progress),
    windowEnd: plan.window?.end ?? null,
    backOutBy: isPast ? null : (windowFit(plan).window?.latestBackoutStart ?? null),
    pastNoReturn: isPast,
  };
}

function quorumOf({ plan, progress }: LoadedRun): RunView['quorum'] {
  const { index, during } = timelinePosition(plan, progress);
  const now = plan.timeline[index];
  return now ? { now, during } : null;
}

function viewOf(run: LoadedRun, now: string, edit?: Step): RunView {
  const { plan, progress, events } = run;
  const ended = endOf(run);
  const facts = ended?.facts ?? factsSoFar(plan, progress);
  const moves = ended ? [...ended.moves] : movesOf(plan, progress, facts);
  const stoppable = ended ? undefined : stoppableWaves(progress);
  return {
    sequence: run.sequence,
    startedAt: new Date(events[0]!.event.at).toISOString(),
    progress,
    events,
    lease: leaseOf(run),
    operator: operatorOf(run)!,
    workingFolder: workingFolderText(plan),
    next: nextOf(run, now, edit),
    retry: ended ? null : retryOf(run, edit),
    deferrable: ended ? [] : deferrableHosts(plan, progress),
    stop: stoppable ? { ...stoppable, isDue: isStopDue(progress) } : null,
    afterOwed: afterOwed(progress)?.step.id ?? null,
    moves,
    facts: [...facts],
    hostsByOutcome: hostsByOutcome(moves, progress),
    left: ended
      ? {
          topology: actualTopology(ended),
          cordoned: leftCordoned(ended),
          stopped: leftStopped(ended),
          paused: stateLeft(ended).paused,
        }
      : null,
    outcome: outcomeText(plan, moves, progress),
    time: timeOf(run),
    quorum: quorumOf(run),
    deviations: deviations(plan, events),
    closeObstacles: ended ? [] : closeGate(progress),
    drafts: ended ? draftKinds(ended) : [],
  };
}

async function gatesOf(
  user: User,
  change: ChangeRow,
  digest: string,
): Promise<Pick<RunPage, 'obstacles' | 'breakGlassObstacles'>> {
  const obstacles = await startObstacles(db(), change, user, { digest });
  if (obstacles.length === 0) return { obstacles, breakGlassObstacles: [] };
  const breaking = { digest, breakGlassReason: 'asking' };
  return { obstacles, breakGlassObstacles: await startObstacles(db(), change, user, breaking) };
}

export async function getRunPage(user: User, changeId: string): Promise<RunPage> {
  const change = await loadChange(changeId);
  const run = await findRun(db(), change);
  const revision = await db().planRevision.findUnique({
    where: { changeId_number: { changeId, number: change.revision } },
    select: { digest: true },
  });
  const now = new Date().toISOString();
  const digest = revision?.digest ?? null;
  const mayRun = canRun(user, change.clusterId);
  const edit = run && mayRun ? await currentEditForOwner(run) : undefined;
  return {
    now,
    digest,
    revision: change.revision,
    mayRun,
    ...(run
      ? { obstacles: [], breakGlassObstacles: [] }
      : await gatesOf(user, change, digest ?? '')),
    run: run && viewOf(run, now, edit),
  };
}
