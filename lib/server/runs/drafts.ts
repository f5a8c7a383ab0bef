import type { User } from '@/lib/contract/accounts';
import { changeLabel } from '@/lib/contract/changes';
import { draftKinds, nextChange } from '@/lib/core/carry';
import type { Change, DraftKind } from '@/lib/core/model';
import { audit } from '../audit';
import { addEditor } from '../changes/store';
import type { Transaction } from '../db/client';
import { concealDraft, revealDraft, storedDraftSchema } from '../drafts/concealment';
import { fromChange } from '../drafts/from-change';
import { toOperations } from '../drafts/operations';
import { toWaves } from '../drafts/waves';
import { seal, unseal } from '../encryption';
import { runInventories } from './inventories';
import { append, endOf, refusal, stamp, withRun, type LoadedRun } from './store';

async function askedOf(
  tx: Transaction,
  { row }: LoadedRun,
): Promise<Pick<Change, 'operations' | 'waves'>> {
  const { draft } = await tx.planRevision.findUniqueOrThrow({
    where: { id: row.planRevisionId },
    select: { draft: true },
  });
  const { operations, waves } = revealDraft(unseal(draft, storedDraftSchema));
  return { operations: operations.flatMap(toOperations), waves: toWaves(waves) };
}

/** Returns the draft's id. Asking again gives the same draft, unless that one was cancelled. */
export function draftNext(user: User, changeId: string, kind: DraftKind): Promise<string> {
  return withRun(changeId, async (tx, run) => {
    const ended = endOf(run);
    if (!ended)
      throw refusal(
        'run-open',
        'Close or abandon the run first: the draft starts from its outcome.',
      );
    if (!draftKinds(ended).includes(kind))
      throw refusal(
        'nothing-to-draft',
        `This run left nothing to ${kind === 'backout' ? 'back out' : 'follow up'}.`,
      );
    const earlier = run.events.flatMap(({ event }) =>
      event.type === 'drafted' && event.kind === kind ? [event.changeId] : [],
    );
    const open = await tx.change.findFirst({
      where: { id: { in: earlier }, status: { not: 'cancelled' } },
      select: { id: true },
    });
    if (open) return open.id;

    const { clusterId, number: from } = run.change;
    const inventories = await runInventories(tx, run);
    const change = nextChange(kind, changeLabel(from), ended, inventories, await askedOf(tx, run));
    const draft = { ...fromChange(change), description: change.description ?? '' };
    const { id, number } = await tx.change.create({
      data: {
        clusterId,
        title: change.title,
        authorId: user.id,
        draft: seal(concealDraft(draft, {})),
      },
      select: { id: true, number: true },
    });
    await addEditor(tx, id, user);
    await audit(
      tx,
      user,
      'change.created',
      { clusterId, changeId: id },
      { kind, from: changeLabel(from) },
    );
    await append(
      tx,
      run,
      { user, source: 'browser' },
      { ...stamp(), type: 'drafted', kind, changeId: id, number },
    );
    return id;
  });
}
