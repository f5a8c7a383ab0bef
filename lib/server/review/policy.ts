import { DEFAULT_POLICY, policySchema, type Policy } from '@/lib/core/model/workflow';
import type { Transaction } from '../db/client';

export async function loadPolicy(tx: Transaction, clusterId: string): Promise<Policy> {
  const stored = await tx.clusterPolicy.findUnique({ where: { clusterId } });
  return stored ? policySchema.parse(stored) : DEFAULT_POLICY;
}
