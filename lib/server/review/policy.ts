import { DEFAULT_POLICY, policySchema, type Policy } from '@/lib/core/model';
import { db, type Transaction } from '../db/client';
import { found } from '../errors';

export async function loadPolicy(tx: Transaction, clusterId: string): Promise<Policy> {
  const stored = await tx.clusterPolicy.findUnique({ where: { clusterId } });
  return stored ? policySchema.parse(stored) : DEFAULT_POLICY;
}

export async function getPolicy(clusterId: string): Promise<Policy> {
  found(await db().cluster.findUnique({ where: { id: clusterId } }), 'cluster');
  return loadPolicy(db(), clusterId);
}
