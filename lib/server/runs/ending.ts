import type { User } from '@/lib/contract/accounts';
import type { RunAbandon } from '@/lib/contract/runs';
import {
  closeGate,
  controllerInventory,
  endedWith,
  factsAtClose,
  factsSoFar,
  measure,
  outcomeInventory,
  outcomeText,
  settleFacts,
  type EndedRun,
} from '@/lib/core/carry';
import { diffInventories, inventoryChecksum } from '@/lib/core/inventory';
import type { EventOf, RunSource } from '@/lib/core/model';
import { audit } from '../audit';
import { passGate, setStatus } from '../changes/store';
import { clusterBasis } from '../clusters/inventories';
import { recordRevision } from '../clusters/record-revision';
import type { Transaction } from '../db/client';
import { recheckOpenChanges } from '../review/recheck';
import { runInventories } from './inventories';
import { keepAsEvidence } from './last-looks';
import { dropLease, refuseLeased, renewLease } from './lease';
import { append, refuseEnded, stamp, withRun, type LoadedRun } from './store';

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

  const stored = (await clusterBasis(tx, change.cluster)).checksum;
  const isSame = stored === inventoryChecksum(inventory.source);
  const inventoryKept = stored !== plan.inventory.checksum && !isSame;
  // A rebuilt host leaves the files as they were, and is a new member all the same.
  const hasMoved = ended.moves.some(({ happened, isPartial }) => happened || isPartial);
  const stores = !inventoryKept && (!isSame || hasMoved);
  const inventoryRevision = stores
    ? await recordRevision(tx, user, change.cluster, inventory, {
        id: change.id,
        leaving,
        notMembers,
      })
    : null;

  const measured = measure(
    progress,
    run.events.map(({ event }) => event),
  );
  await tx.stepDuration.createMany({
    data: measured.map((one) => ({ ...one, runId: run.row.id })),
  });
  await dropLease(tx, run);
  await tx.run.update({ where: { id: run.row.id }, data: { endedAt: new Date() } });
  return {
    moves,
    facts: [...facts],
    inventoryRevision,
    inventoryKept,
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
    outcome: outcomeText(plan, moves, progress.deferred),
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

export async function closeRun(
  user: User,
  changeId: string,
  { holder }: { holder?: string },
): Promise<void> {
  const changedCluster = await withRun(changeId, async (tx, run) => {
    // The reply to the first request may have been lost.
    if (run.progress.status === 'closed') return undefined;
    refuseEnded(run);
    if (holder === undefined) refuseLeased(run);
    else await renewLease(tx, run, user, holder);
    passGate('The change stays open.', closeGate(run.progress));
    await close(tx, run, user, holder === undefined ? 'browser' : 'runner');
    return run.change.clusterId;
  });
  if (changedCluster) await recheckOpenChanges(changedCluster);
}

export function abandonRun(user: User, changeId: string, request: RunAbandon): Promise<void> {
  return withRun(changeId, async (tx, run) => {
    refuseEnded(run);
    refuseLeased(run);
    const { plan, progress } = run;
    const { facts, unmet } = settleFacts(plan, factsSoFar(plan, progress), request);
    passGate('The run was not abandoned.', unmet);

    const { reason } = request;
    const ended = endedWith(plan, progress, facts);
    const ending = await settle(tx, run, user, ended);
    await append(
      tx,
      run,
      { user, source: 'browser' },
      { ...stamp(), type: 'abandoned', reason, ...ending },
    );
    await setStatus(tx, changeId, 'abandoned');
    await audit(tx, user, 'run.abandoned', run.subject, {
      ...auditDetail(run, ended, ending),
      reason,
    });
  });
}
