// What a cluster's repository still lacks.
import type { User } from '@/lib/contract/accounts';
import type { RepositoryStatus } from '@/lib/contract/repository';
import { meansTheSame, type Audience } from '@/lib/core/inventory';
import type { Inventory } from '@/lib/core/model';
import type { FileReply } from '../api/route';
import { PERSON } from '../audit';
import { auditedPatch } from '../clusters/download';
import { loadCluster, loadInventory, loadRevision } from '../clusters/inventories';
import { db } from '../db/client';
import { audienceOf } from '../permissions';
import { sharedRecent } from '../recent';
import { inWorker } from '../worker/jobs';
import { shortDiff } from './diff';
import { lastPushOf } from './undoing';

type Lacks = RepositoryStatus['lacks'];

const inventoryAt = async (clusterId: string, number: number): Promise<Inventory> =>
  loadInventory(await loadRevision(db(), clusterId, number));

const compare = inWorker(
  'repositoryLacks',
  async (
    clusterId: string,
    sinceRevision: number,
    inForce: number,
    audience: Audience,
  ): Promise<Lacks> => {
    const [pushed, now] = [
      await inventoryAt(clusterId, sinceRevision),
      await inventoryAt(clusterId, inForce),
    ];
    return meansTheSame(pushed, now)
      ? null
      : { ...shortDiff(pushed, now, audience), sinceRevision };
  },
);

// The cluster's page asks again every few seconds.
const recent = sharedRecent<{ lacks: Lacks }>('repository-lacks', 200);

async function lacksOf(...asked: Parameters<typeof compare>): Promise<Lacks> {
  const known = recent.get(asked.join()) ?? { lacks: await compare(...asked) };
  recent.set(asked.join(), known);
  return known.lacks;
}

export async function repositoryStatus(user: User, clusterId: string): Promise<RepositoryStatus> {
  const { revision } = await loadCluster(clusterId);
  const last = await lastPushOf(db(), clusterId);
  const held = await db().heldPush.findUnique({
    where: { clusterId },
    select: { commit: true, at: true, refusal: true, pushedBy: PERSON },
  });
  return {
    commit: last.commit?.id ?? null,
    lacks:
      last.revision === revision
        ? null
        : await lacksOf(clusterId, last.revision, revision, audienceOf(user, clusterId)),
    held: held && {
      commit: held.commit,
      by: held.pushedBy,
      at: held.at.toISOString(),
      refusal: held.refusal,
    },
  };
}

export async function downloadLacking(user: User, clusterId: string): Promise<FileReply> {
  const { name, revision } = await loadCluster(clusterId);
  const last = await lastPushOf(db(), clusterId);
  const [pushed, now] = [
    await inventoryAt(clusterId, last.revision),
    await inventoryAt(clusterId, revision),
  ];
  return auditedPatch(user, [pushed.source, now.source], {
    name: `${name}-r${last.revision}-to-r${revision}`,
    subject: { clusterId },
    detail: { inventoryRevision: revision },
  });
}
