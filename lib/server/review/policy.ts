import type { SavedPolicy } from '@/lib/contract/policy';
import { DEFAULT_POLICY, policySchema, type Policy } from '@/lib/core/model';
import { db, type Transaction } from '../db/client';
import { found } from '../errors';

export async function loadPolicy(tx: Transaction, clusterId: string): Promise<Policy> {
  const stored = await tx.clusterPolicy.findUnique({ where: { clusterId } });
  return stored ? policySchema.parse(stored) : DEFAULT_POLICY;
}

export async function getPolicy(clusterId: string, tx: Transaction = db()): Promise<SavedPolicy> {
  const cluster = await tx.cluster.findUnique({
    where: { id: clusterId, erased: false },
    select: { policy: true, policyVersion: true },
  });
  const { policy, policyVersion } = found(cluster, 'cluster');
  return { ...policySchema.parse(policy ?? DEFAULT_POLICY), version: policyVersion };
}
