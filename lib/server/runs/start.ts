import type { User } from '@/lib/contract/accounts';
import type { RunStart } from '@/lib/contract/runs';
import { audit } from '../audit';
import { withChange, type ChangeRow } from '../changes/store';
import type { Transaction } from '../db/client';
import { startingNote } from '../repository/starting-state';
import { loadPolicy } from '../review/policy';
import { passStartGate } from '../review/start';
import { append, loadRun, stamp, type LoadedRun } from './store';

async function freezeAt(tx: Transaction, clusterId: string, at: Date): Promise<string | undefined> {
  const freeze = await tx.freeze.findFirst({
    where: {
      start: { lte: at },
      end: { gt: at },
      AND: [
        { OR: [{ clusterId }, { clusterId: null }] },
        { OR: [{ liftedAt: null }, { liftedAt: { gt: at } }] },
      ],
    },
  });
  return freeze?.reason;
}

/** The caller has made the change `running`. `offlineAt` is when a journal says that it began. */
export async function openRun(
  tx: Transaction,
  change: ChangeRow,
  user: User,
  offlineAt?: string,
): Promise<LoadedRun> {
  const { id: changeId, clusterId, revision } = change;
  const { id: planRevisionId, digest } = await tx.planRevision.findUniqueOrThrow({
    where: { changeId_number: { changeId, number: revision } },
    select: { id: true, digest: true },
  });
  await tx.run.create({ data: { clusterId, changeId, planRevisionId, startedById: user.id } });
  const run = await loadRun(tx, change);
  const glass = await tx.breakGlass.findFirst({ where: { changeId }, select: { reason: true } });
  const offline = offlineAt !== undefined;
  const source = offline ? 'journal' : user.token ? 'runner' : 'browser';
  await append(
    tx,
    run,
    { user, source },
    {
      ...stamp(),
      ...(offline && { at: offlineAt }),
      type: 'started',
      offline,
      secondPerson: (await loadPolicy(tx, clusterId)).secondPersonAtPointOfNoReturn,
      breakGlassReason: glass?.reason,
      freeze: offline ? await freezeAt(tx, clusterId, new Date(offlineAt)) : undefined,
    },
  );
  // A journal says itself what its controller held.
  const text = offline ? undefined : await startingNote(tx, change);
  if (text) await append(tx, run, { user, source }, { ...stamp(), type: 'note', text });
  await audit(tx, user, 'run.started', run.subject, { revision, digest, source });
  return run;
}

export function startRun(user: User, changeId: string, request: RunStart): Promise<void> {
  return withChange(changeId, async (tx, change) => {
    await passStartGate(tx, change, user, request);
    await openRun(tx, change, user);
  });
}
