import type { ClusterReport, ClusterRequest, Drift, EvidenceKind } from '@/lib/core/model';
import { checkCluster } from '@/lib/core/plan';
import type { Transaction } from '../db/client';
import { deleteObservations, loadObservations } from './store';

const ETCD: EvidenceKind[] = ['etcd-members', 'etcd-health', 'etcd-status', 'etcd-alarms'];
const NODES: EvidenceKind[] = ['nodes', 'pods', 'budgets', 'volumes', 'attachments'];

const SHOWN_BY: Partial<Record<Drift['type'], EvidenceKind[]>> = {
  'etcd-servers': ['api-servers'],
  'certificate-name': ['certificate'],
  'join-endpoint': ['cluster-info', 'kubeadm-config'],
};

function kindsShowing({ type, etcd }: Drift): EvidenceKind[] {
  return SHOWN_BY[type] ?? (etcd ? ETCD : NODES);
}

/** A host that was rebuilt under its own name causes no drift, but is no longer the one seen dead. */
function kindsShowingDown({ live }: ClusterReport, leaving: string[]): EvidenceKind[] {
  return live.machines
    .filter(({ host }) => host !== null && leaving.includes(host))
    .flatMap(({ member, node }) => [
      ...(typeof member === 'object' && member.health === 'unhealthy' ? ETCD : []),
      ...(typeof node === 'object' && node.state !== 'ready' ? NODES : []),
    ]);
}

/**
 * Output from before a change shows its new hosts as missing and its old ones as forgotten. That
 * would be a false alarm, so those kinds go back to not seen. Drift that was there before stays.
 */
export async function dropOutlivedEvidence(
  tx: Transaction,
  clusterId: string,
  change: { before: ClusterRequest; after: ClusterRequest; leaving: string[] },
): Promise<void> {
  const stored = await loadObservations(tx, clusterId);
  if (stored.length === 0) return;
  const evidence = stored.map(({ observation }) => observation);
  const before = checkCluster({ ...change.before, evidence });
  const after = checkCluster({ ...change.after, evidence });

  const old = new Set(before.live.drift.map(({ type, subject }) => `${type} ${subject}`));
  const kinds = new Set([
    ...after.live.drift
      .filter(({ type, subject }) => !old.has(`${type} ${subject}`))
      .flatMap(kindsShowing),
    ...kindsShowingDown(after, change.leaving),
  ]);
  await deleteObservations(
    tx,
    stored.filter(({ observation }) => kinds.has(observation.kind)),
  );
}
