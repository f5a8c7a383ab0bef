import { InputError, type Change, type PlanRequest, type PlanResult } from '@/lib/core/model';
import { buildUnsealedPlan, sealPlan, type UnsealedResult } from '@/lib/core/plan';
import { fingerprint } from '../encryption';
import { sharedRecent } from '../recent';

/** Weighed in hosts, once for each inventory that a result holds. */
const recent = sharedRecent<UnsealedResult>('plans', 50_000);
const BASE_WEIGHT = 200;
/** Every page of a change carries its plan, and pages are rendered one at a time. */
const MOST_MEGABYTES = 20;

function planWithinLimit(request: PlanRequest): UnsealedResult {
  const result = buildUnsealedPlan(request);
  if (JSON.stringify(result.plan).length <= MOST_MEGABYTES * 1_000_000) return result;
  throw new InputError({
    cause: `this goes past the limit of ${MOST_MEGABYTES} MB for one plan. Split the change, or make its waves larger`,
  });
}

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
  const result = recent.get(id) ?? planWithinLimit({ ...request, change });
  const hosts = request.inventory.hosts.size + result.plan.hosts.joining.length;
  recent.set(id, result, BASE_WEIGHT + hosts * (1 + result.inventories.size));

  return { ...result, plan: sealPlan({ ...result.plan, title, description, window, board }) };
}
