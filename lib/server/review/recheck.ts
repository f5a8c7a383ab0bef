import { audit } from '../audit';
import { judgedState } from '../changes/state';
import { withChange } from '../changes/store';
import { db } from '../db/client';

function recheck(changeId: string): Promise<void> {
  return withChange(changeId, async (tx, row) => {
    const state = await judgedState(tx, row);
    if (!state) return;
    const where = { planRevisionId: state.revisionId };
    const { count: before } = await tx.raisedFinding.deleteMany({ where });
    const causes = state.evidence.raised.map(({ cause }) => cause);
    await tx.raisedFinding.createMany({
      data: causes.map((cause, position) => ({ ...where, position, cause })),
    });
    const [first] = causes;
    if (before === 0 && first) {
      const detail = { revision: row.revision, findings: causes.length, reason: first };
      await audit(tx, null, 'change.outdated', { clusterId: row.clusterId, changeId }, detail);
    }
  });
}

/** Notes what the evidence now holds against each waiting plan, so that lists need not judge. */
export async function recheckOpenChanges(clusterId: string): Promise<void> {
  const waiting = await db().change.findMany({
    where: { clusterId, status: { in: ['in_review', 'changes_requested', 'approved'] } },
    select: { id: true },
  });
  for (const { id } of waiting) await recheck(id);
}
