import { buildUnsealedPlan, type UnsealedResult } from '@/lib/core';
import type { Change } from '@/lib/core/model/change';
import type { PlanRequest, PlanResult } from '@/lib/core/model/request';
import { sealPlan } from '@/lib/core/planfile';
import { fingerprint } from '../encryption';
import { sharedRecent } from '../recent';

/** Weighed in hosts, once for each inventory that a result holds. */
const recent = sharedRecent<UnsealedResult>('plans', 50_000);
const BASE_WEIGHT = 200;

/**
 * What `buildPlan` answers. The title, the reason, the window and the board's notes decide no step
 * and no finding, so typing them plans nothing again. `key` stands for the request less its change.
 */
export function planOnce(key: string, request: PlanRequest): PlanResult {
  const { title, description, window, board, ...deciding } = request.change;
  const change: Change = { ...deciding, title: 'Untitled' };
  const id = fingerprint('plan-cache', key + JSON.stringify(change));
  const result = recent.get(id) ?? buildUnsealedPlan({ ...request, change });
  const hosts = request.inventory.hosts.size;
  recent.set(id, result, BASE_WEIGHT + hosts * (1 + result.inventories.size));

  return { ...result, plan: sealPlan({ ...result.plan, title, description, window, board }) };
}
