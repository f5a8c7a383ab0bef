// What steps change that no inventory holds: the cluster's tag, and what is known of it.
import type { User } from '@/lib/contract/accounts';
import { retagged } from '@/lib/core/inventory';
import {
  does,
  EVIDENCE_KINDS,
  hostsMovedBy,
  runsPlaybook,
  type EvidenceKind,
  type Plan,
  type Step,
} from '@/lib/core/model';
import { checkCluster } from '@/lib/core/plan';
import { audit } from '../audit';
import { inventoryRequest, loadCluster } from '../clusters/inventories';
import { recordRevision } from '../clusters/record-revision';
import { clusterRequest } from '../clusters/request';
import type { Transaction } from '../db/client';
import { recordStatus } from '../evidence/status';
import { deleteObservations, loadObservations } from '../evidence/store';

const ALL_KINDS = Object.keys(EVIDENCE_KINDS) as EvidenceKind[];

const upgrades = (step: Step): boolean => runsPlaybook(step, 'upgrade');

/** Hosts that stay, and whose member has a new ID. */
function remadeBy({ hosts }: Plan, ran: readonly Step[]): string[] {
  const moved = hostsMovedBy(
    ran.flatMap(({ actions = [] }) => actions),
    'member',
  );
  return moved.filter((host) => !hosts.joining.includes(host) && !hosts.leaving.includes(host));
}

async function moveTag(
  tx: Transaction,
  user: User,
  clusterId: string,
  from: string,
  tag: string,
): Promise<void> {
  const cluster = await tx.cluster.update({
    where: { id: clusterId },
    data: { tag, treatAs: null, version: { increment: 1 } },
  });
  await audit(tx, user, 'cluster.updated', { clusterId }, { tag });
  // The plan's own edit has moved the profile, if it had one.
  const { inventory } = (await inventoryRequest(cluster, tx)).request;
  const moved = retagged(inventory, from, tag);
  const { files } = inventory.source;
  if (moved.source.files.some(({ text }, index) => text !== files[index]!.text))
    await recordRevision(tx, user, cluster, moved);
}

/**
 * Forgets what the steps that `ran` have made untrue. Answers with the tag that the cluster has
 * moved to, if it has. The caller holds the cluster's lock, and has stored the inventory.
 */
export async function followSteps(
  tx: Transaction,
  user: User,
  clusterId: string,
  plan: Plan,
  ran: readonly Step[],
): Promise<string | undefined> {
  const isUpgraded = ran.some(upgrades);
  const isRestored = ran.some((step) => does(step, 'restore'));
  const remade = remadeBy(plan, ran);
  const outdated = new Set<EvidenceKind>([
    ...(isRestored ? ALL_KINDS : []),
    ...(remade.length > 0 ? ALL_KINDS.filter((kind) => kind.startsWith('etcd-')) : []),
    ...(isUpgraded
      ? (['nodes', 'kube-version', 'etcd-status', 'certificate-expiry'] as const)
      : []),
    ...(ran.some(({ task }) => task === 'renew') ? (['certificate-expiry'] as const) : []),
  ]);
  if (outdated.size === 0) return undefined;

  const stored = await loadObservations(tx, clusterId);
  await deleteObservations(
    tx,
    stored.filter(({ observation }) => outdated.has(observation.kind)),
  );
  await tx.etcdMember.updateMany({
    where: { clusterId, leftAt: null, ...(!isRestored && { host: { in: remade } }) },
    data: { memberId: null, name: null, peerUrl: null },
  });
  const { tag, from } = plan.kubespray;
  const movesTag = isUpgraded && from !== undefined;
  if (movesTag) await moveTag(tx, user, clusterId, from.tag, tag);

  const { request } = await clusterRequest(await loadCluster(clusterId, tx), tx);
  // A restored etcd has a new cluster ID, and output that carries it must not be refused.
  await recordStatus(tx, clusterId, checkCluster(request), isRestored ? {} : undefined);
  return movesTag ? tag : undefined;
}
