import type { Change, PlanRequest, PlanResult } from '@/lib/core/model';
import { buildUnsealedPlan, sealPlan, type UnsealedResult } from '@/lib/core/plan';
import { fingerprint } from '../encryption';
import { sharedRecent } from '../recent';

/** Weighed in hosts, once for each inventory that a result holds. */
const recent = sharedRecent<UnsealedResult>('plans', 50_000);
const BASE_WEIGHT = 200;

/**
 * What `buildPlan` answers. The title, the reason and the board's notes decide no step and no
 * finding, so typing them plans nothing again. `key` stands for the request less its change.
 */
export function planOnce(key: string, request: PlanRequest): PlanResult {
  const { title, description, window, board, ...deciding } = request.change;
  // The window matters only to certificates.
  const hasExpiries = request.evidence?.some(({ kind }) => kind === 'certificate-expiry');
  const change: Change = { ...deciding, title: 'Untitled', ...(hasExpiries && { window }) };
  const id = fingerprint('plan-cache', key + JSON.stringify(change));
  const result = recent.get(id) ?? buildUnsealedPlan({ ...request, change });
  const hosts = request.inventory.hosts.size;
  recent.set(id, result, BASE_WEIGHT + hosts * (1 + result.inventories.size));

  return { ...result, plan: sealPlan({ ...result.plan, title, description, window, board }) };
}
