// Whether storing a push would undo work.
import { changeLabel } from '@/lib/contract/changes';
import { commitSchema, shortCommit, type Commit } from '@/lib/contract/clusters';
import { append, compareInventories, meaningOf } from '@/lib/core/inventory';
import { listed, type Inventory, type Unmet } from '@/lib/core/model';
import { loadInventory, loadRevision } from '../clusters/inventories';
import { lastOutcomeOf } from '../clusters/record-revision';
import type { Transaction } from '../db/client';

export interface LastPush {
  revision: number;
  commit: Commit | undefined;
}

export async function lastPushOf(tx: Transaction, clusterId: string): Promise<LastPush> {
  const { revision, commit } = await tx.lastPush.findUniqueOrThrow({ where: { clusterId } });
  return { revision, commit: commit === null ? undefined : commitSchema.parse(commit) };
}

/** Clocks may be wrong, so the dates decide only where the history does not. */
export function isOlder(commit: Commit | undefined, other: Commit | undefined): boolean {
  if (!commit || !other || commit.id === other.id || commit.ancestors.includes(other.id))
    return false;
  return other.ancestors.includes(commit.id) || Date.parse(commit.at) < Date.parse(other.at);
}

interface Push {
  clusterId: string;
  last: LastPush;
  inForce: Inventory;
  pushed: Inventory;
  commit: Commit | undefined;
}

async function removedHosts(
  tx: Transaction,
  { clusterId, inForce, pushed }: Push,
): Promise<Map<string, number>> {
  const added = [...pushed.hosts.keys()].filter((host) => !inForce.hosts.has(host));
  const rows = await tx.$queryRaw<{ host: string; number: number }[]>`
    SELECT was.name AS host, change.number FROM "Change" change
    JOIN "InventoryRevision" outcome ON outcome."changeId" = change.id
    JOIN "PlanRevision" plan ON plan."changeId" = change.id AND plan.number = change.revision
    JOIN "Host" was ON was."revisionId" = plan."baseRevisionId" AND was.name = ANY(${added}::text[])
    WHERE change."clusterId" = ${clusterId}
      AND NOT EXISTS (SELECT FROM "Host" WHERE "revisionId" = outcome.id AND name = was.name)
    ORDER BY outcome.number, was.position`;
  return new Map(rows.map(({ host, number }) => [host, number]));
}

/** Each difference, with the host, group or variable that it is about. */
function editsBetween(before: Inventory, after: Inventory): Map<string, string> {
  const { added, removed, roles, groups, order, variables } = compareInventories(
    before,
    after,
    'owner',
  );
  const ofHosts = Object.entries({ added, removed, roles, groups }).flatMap(([kind, edits]) =>
    edits.map((edit) => [kind + JSON.stringify(edit), edit.host] as const),
  );
  return new Map([
    ...ofHosts,
    ...order.map(
      (edit) =>
        [`${edit.group} ${edit.before[0]} ${edit.after[0]}`, `the order of ${edit.group}`] as const,
    ),
    ...variables.map((edit) => [JSON.stringify({ ...edit, at: undefined }), edit.name] as const),
  ]);
}

/** What closed changes have edited since the last push, and this one still lacks. */
async function lackedEdits(
  tx: Transaction,
  { clusterId, last, inForce, pushed }: Push,
): Promise<string[]> {
  if (((await lastOutcomeOf(tx, clusterId)) ?? 0) <= last.revision) return [];
  const known = await loadInventory(await loadRevision(tx, clusterId, last.revision), tx);
  const lacked = editsBetween(pushed, inForce);
  return [...editsBetween(known, inForce)].flatMap(([edit, subject]) =>
    lacked.has(edit) ? subject : [],
  );
}

/** A plan that waits for review or for its window may bring back anything. */
async function isPlanned(tx: Transaction, { clusterId, inForce, pushed }: Push): Promise<boolean> {
  const plans = await tx.planRevision.findMany({
    where: {
      change: { clusterId, status: { in: ['in_review', 'approved'] } },
      startMeaning: meaningOf(inForce).values,
      endMeaning: meaningOf(pushed).values,
    },
    select: { number: true, change: { select: { revision: true } } },
  });
  return plans.some(({ number, change }) => number === change.revision);
}

export async function undoneBy(tx: Transaction, push: Push): Promise<Unmet[]> {
  const { commit, last } = push;
  if (isOlder(commit, last.commit)) {
    const cause = `Commit ${shortCommit(commit!.id)} is older than ${shortCommit(last.commit!.id)}, which was pushed already.`;
    return [{ code: 'older-commit', cause }];
  }
  if (await isPlanned(tx, push)) return [];

  const removed = await removedHosts(tx, push);
  const byChange = new Map<number, string[]>();
  for (const [host, number] of removed) append(byChange, number, host);
  const reasons = [...byChange].map(([number, hosts]) => ({
    code: 'removed-host',
    cause: `It would bring back ${listed(hosts)}, which ${changeLabel(number)} removed.`,
  }));
  const lacked = [...new Set(await lackedEdits(tx, push))].filter(
    (subject) => !removed.has(subject),
  );
  if (lacked.length === 0) return reasons;
  const cause = `It lacks what closed changes did to ${listed(lacked)}. Commit the patch on the cluster’s page first.`;
  return [...reasons, { code: 'undone-edit', cause }];
}
