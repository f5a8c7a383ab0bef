import type { User } from '@/lib/contract/accounts';
import type { RunAbandon } from '@/lib/contract/runs';
import {
  afterOwed,
  closeGate,
  controllerInventory,
  endedWith,
  factsAtClose,
  factsSoFar,
  isStopDue,
  measure,
  outcomeInventory,
  outcomeText,
  settleFacts,
  stepsThatRan,
  waveJustEnded,
  type EndedRun,
} from '@/lib/core/carry';
import { diffInventories } from '@/lib/core/inventory';
import type { EventOf, MoveFact, RunSource, Unmet } from '@/lib/core/model';
import { audit } from '../audit';
import { passGate, setStatus } from '../changes/store';
import type { Transaction } from '../db/client';
import { recordOutcome } from '../repository/outcome';
import { releaseHeldPush } from '../repository/pushes';
import { recheckOpenChanges } from '../review/recheck';
import { followSteps } from './aftermath';
import { runInventories } from './inventories';
import { keepAsEvidence } from './last-looks';
import { dropLease, refuseLeased, renewLease } from './lease';
import { append, refuseEnded, stamp, withRun, type LoadedRun, type Writer } from './store';

type Ending = Omit<EventOf<'closed'>, 'id' | 'at' | 'type'>;

/** Moves the stored inventory and etcd membership to what happened, and frees the cluster. */
async function settle(
  tx: Transaction,
  run: LoadedRun,
  user: User,
  ended: EndedRun,
): Promise<Ending> {
  const { plan, progress, change } = run;
  const { facts, occupants } = ended;
  const moves = ended.moves.map(({ host, move, happened }) => ({
    host,
    move,
    happened: happened === true,
  }));
  const inventories = await runInventories(tx, run);
  const held = controllerInventory(progress, inventories);
  const inventory =
    progress.current === null && moves.every(({ happened }) => happened)
      ? held
      : outcomeInventory(ended, inventories);
  const leaving = plan.hosts.leaving.filter((host) => occupants.get(host)?.machine !== 'old');
  const notMembers = [...occupants.values()]
    .flatMap((occupant) => occupant.facts)
    .filter(({ what, is }) => what === 'member' && is === 'absent')
    .map(({ host }) => host);

  const { inventoryRevision, inventoryKept } = await recordOutcome(tx, user, change.cluster, {
    id: change.id,
    planRevisionId: run.row.planRevisionId,
    inventory,
    leaving,
    notMembers,
    hasMoved: ended.moves.some(({ happened, isPartial }) => happened || isPartial),
  });

  const measured = measure(
    progress,
    run.events.map(({ event }) => event),
  );
  await tx.stepDuration.createMany({
    data: measured.map((one) => ({ ...one, runId: run.row.id })),
  });
  const ran = stepsThatRan(ended).map(({ step }) => step);
  const kubespray = await followSteps(tx, user, change.clusterId, plan, ran);
  await dropLease(tx, run);
  await tx.run.update({ where: { id: run.row.id }, data: { endedAt: new Date() } });
  await releaseHeldPush(tx, change.clusterId);
  return {
    moves,
    facts: [...facts],
    inventoryRevision,
    inventoryKept,
    kubespray,
    controllerEdit: diffInventories(held, inventory, 'viewer'),
  };
}

function auditDetail(
  { change, plan, progress }: LoadedRun,
  { moves }: EndedRun,
  { inventoryRevision }: Ending,
): Record<string, string | number> {
  return {
    revision: change.revision,
    digest: plan.digest,
    outcome: outcomeText(plan, moves, progress),
    ...(inventoryRevision !== null && { inventoryRevision }),
  };
}

/** The caller has passed the close gate. */
export async function close(
  tx: Transaction,
  run: LoadedRun,
  user: User,
  source: RunSource,
): Promise<void> {
  const { plan, progress } = run;
  const ended = endedWith(plan, progress, factsAtClose(plan, progress));
  const ending = await settle(tx, run, user, ended);
  await keepAsEvidence(tx, run, user);
  await append(tx, run, { user, source }, { ...stamp(), type: 'closed', ...ending });
  await setStatus(tx, run.change.id, 'done');
  const detail = auditDetail(run, ended, ending);
  await audit(tx, user, 'run.closed', run.subject, detail);
  await audit(tx, user, 'change.done', run.subject, detail);
}

async function endEarly(
  tx: Transaction,
  run: LoadedRun,
  writer: Writer & { user: User },
  facts: readonly MoveFact[],
  why: Pick<EventOf<'abandoned'>, 'reason' | 'afterWave'>,
): Promise<void> {
  const ended = endedWith(run.plan, run.progress, facts);
  const ending = await settle(tx, run, writer.user, ended);
  await append(tx, run, writer, { ...stamp(), type: 'abandoned', ...why, ...ending });
  await setStatus(tx, run.change.id, 'abandoned');
  const detail = { ...auditDetail(run, ended, ending), ...why };
  await audit(tx, writer.user, 'run.abandoned', run.subject, detail);
}

export function stopGate({ plan, progress }: LoadedRun): Unmet[] {
  if (isStopDue(progress)) return settleFacts(plan, factsSoFar(plan, progress), {}).unmet;
  const cause = 'The run is not between two waves. Ask it to stop after one, or abandon it.';
  return [{ code: 'not-between-waves', cause }];
}

/** The caller has passed the stop gate. */
export function stop(
  tx: Transaction,
  run: LoadedRun,
  user: User,
  source: RunSource,
): Promise<void> {
  const afterWave = waveJustEnded(run.progress);
  const why = { reason: `Stopped after wave ${afterWave}, as asked.`, afterWave };
  return endEarly(tx, run, { user, source }, factsSoFar(run.plan, run.progress), why);
}

/** Only the runner that holds a run ends it, or a person where none does. */
async function endRun(
  user: User,
  changeId: string,
  { holder, isDone }: { holder?: string; isDone?(run: LoadedRun): boolean },
  end: (tx: Transaction, run: LoadedRun, source: RunSource) => Promise<void>,
): Promise<void> {
  const changedCluster = await withRun(changeId, async (tx, run) => {
    // The reply to the first request may have been lost.
    if (isDone?.(run)) return undefined;
    refuseEnded(run);
    if (holder === undefined) refuseLeased(run);
    else await renewLease(tx, run, user, holder);
    await end(tx, run, holder === undefined ? 'browser' : 'runner');
    return run.change.clusterId;
  });
  if (changedCluster) await recheckOpenChanges(changedCluster);
}

export function closeRun(
  user: User,
  changeId: string,
  { holder }: { holder?: string },
): Promise<void> {
  const isDone = ({ progress }: LoadedRun): boolean => progress.status === 'closed';
  return endRun(user, changeId, { holder, isDone }, (tx, run, source) => {
    passGate('The change stays open.', closeGate(run.progress));
    return close(tx, run, user, source);
  });
}

export function stopRun(
  user: User,
  changeId: string,
  { holder }: { holder?: string },
): Promise<void> {
  const isDone = ({ events }: LoadedRun): boolean =>
    events.some(({ event }) => event.type === 'abandoned' && event.afterWave !== undefined);
  return endRun(user, changeId, { holder, isDone }, async (tx, run, source) => {
    const afterWave = waveJustEnded(run.progress);
    if (afterWave !== undefined && !isStopDue(run.progress))
      await append(tx, run, { user, source }, { ...stamp(), type: 'stop-asked', afterWave });
    passGate('The run was not stopped.', stopGate(run));
    await stop(tx, run, user, source);
  });
}

export function abandonRun(user: User, changeId: string, request: RunAbandon): Promise<void> {
  const { holder, reason, ranAfter } = request;
  return endRun(user, changeId, { holder }, async (tx, run, source) => {
    const { plan, progress } = run;
    const { facts, unmet } = settleFacts(plan, factsSoFar(plan, progress), request);
    const after = afterOwed(progress);
    if (after && ranAfter === undefined) {
      const cause = `A wave has begun. Run step ${after.number}, which goes after each wave, and say with ranAfter whether it ran.`;
      unmet.push({ code: 'after-wave', cause });
    }
    passGate('The run was not abandoned.', unmet);

    const writer = { user, source };
    if (after && ranAfter) {
      for (const type of ['step-started', 'step-confirmed'] as const)
        await append(tx, run, writer, { ...stamp(), type, step: after.step.id });
    }
    await endEarly(tx, run, writer, facts, { reason });
  });
}
