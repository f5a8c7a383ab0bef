// A pull request has one change for each cluster that it touches.
import type { User } from '@/lib/contract/accounts';
import { changeLabel, type ChangeDetail } from '@/lib/contract/changes';
import { approvalOf, type PullRequest, type PullRequestReply } from '@/lib/contract/repository';
import { meansTheSame } from '@/lib/core/inventory';
import type { Inventory } from '@/lib/core/model';
import { getChange } from '../changes/queries';
import { CLOSED, loadChange, withChange } from '../changes/store';
import { submitChange } from '../changes/submit';
import { cancel } from '../changes/transitions';
import {
  inventoryInForce,
  loadCluster,
  lockCluster,
  type ClusterRow,
} from '../clusters/inventories';
import { readUpload } from '../clusters/uploads';
import { db, type Transaction } from '../db/client';
import { Refusal } from '../errors';
import { diffReason } from './diff';
import { NEEDS_NO_RUN, needsNoRun, openTarget } from './starting-point';
import { createWithTarget, replaceTarget, targetOf } from './targets';

interface Opened {
  cluster: ClusterRow;
  inForce: Inventory;
  from: Inventory;
  to: Inventory;
}

const NO_RUN: PullRequestReply = { approved: true, text: NEEDS_NO_RUN, change: null };

async function open(clusterId: string, request: PullRequest): Promise<Opened> {
  const cluster = await loadCluster(clusterId);
  const inForce = await inventoryInForce(cluster);
  const from = readUpload(request.from, cluster.inventoryPath, inForce);
  return { cluster, inForce, from, to: readUpload(request.to, cluster.inventoryPath, inForce) };
}

/** The pull request's newest change, and whether it is for these very files but for their comments. */
async function changeOf(
  tx: Transaction,
  { cluster, to }: Opened,
  { pullRequest }: PullRequest,
): Promise<{ id: string; isOpen: boolean; isCurrent: boolean } | undefined> {
  const found = await tx.changeTarget.findFirst({
    where: { pullRequest, change: { clusterId: cluster.id } },
    orderBy: { change: { number: 'desc' } },
    select: { content: true, change: { select: { id: true, status: true } } },
  });
  if (!found) return undefined;
  const { id, status } = found.change;
  return { id, isOpen: !CLOSED.includes(status), isCurrent: meansTheSame(openTarget(found), to) };
}

/** Changes nothing. */
export async function checkPullRequest(
  user: User,
  clusterId: string,
  request: PullRequest,
): Promise<PullRequestReply> {
  const opened = await open(clusterId, request);
  if (needsNoRun(opened.from, opened.to)) return NO_RUN;
  const known = await changeOf(db(), opened, request);
  if (!known)
    return { approved: false, text: 'This pull request has not been submitted.', change: null };
  const change = await getChange(user, known.id);
  if (known.isCurrent) return approvalOf(change);
  return {
    approved: false,
    text: `${changeLabel(change.number)} is for other files than these.`,
    change,
  };
}

/** Whatever the branch lacks of the inventory in force would read as its own doing. */
function refuseOtherBase({ cluster, inForce, from }: Opened): void {
  if (meansTheSame(inForce, from)) return;
  const cause = `Revision ${cluster.revision} of ${cluster.name} differs from where the branch left its base, as below. Rebase the branch, push the base, or commit what git lacks.`;
  throw new Refusal('conflict', 'The pull request was not submitted.', [
    { code: 'other-base', cause },
    diffReason(inForce, from),
  ]);
}

/** A push that leaves the plan as it is leaves its approvals too. */
function standsAsItIs({ status, revision, stale }: ChangeDetail): boolean {
  if (status === 'draft') return revision > 0;
  return (
    !['cancelled', 'abandoned'].includes(status) &&
    stale.every(({ code }) => code === 'new-finding')
  );
}

async function storeTarget(user: User, opened: Opened, request: PullRequest): Promise<string> {
  const { cluster, to } = opened;
  const { pullRequest, commit = null, title } = request;
  const target = { ...(await targetOf(cluster, to, title)), pullRequest, commit };
  return db().$transaction(async (tx) => {
    await lockCluster(tx, cluster.id);
    const known = await changeOf(tx, opened, request);
    if (!known?.isOpen) return createWithTarget(tx, user, cluster.id, target);
    const row = await loadChange(known.id, tx);
    if (row.status === 'running') {
      const label = changeLabel(row.number);
      throw new Refusal(
        'conflict',
        `${label} is running with this pull request’s earlier files. Put further edits in a new one.`,
      );
    }
    await replaceTarget(tx, user, row, target);
    return row.id;
  });
}

export async function submitPullRequest(
  user: User,
  clusterId: string,
  request: PullRequest,
): Promise<PullRequestReply> {
  const opened = await open(clusterId, request);
  const known = await changeOf(db(), opened, request);
  if (known?.isCurrent) {
    const change = await getChange(user, known.id);
    if (standsAsItIs(change)) return approvalOf(change);
  }
  if (needsNoRun(opened.from, opened.to)) {
    // A job that is run again after the merge finds nothing to differ either.
    if (known?.isOpen && !known.isCurrent)
      await withChange(known.id, (tx, row) => cancel(tx, user, row));
    return NO_RUN;
  }
  refuseOtherBase(opened);
  const id = await storeTarget(user, opened, request);
  await submitChange(user, id, { version: (await loadChange(id)).draftVersion });
  return approvalOf(await getChange(user, id));
}
