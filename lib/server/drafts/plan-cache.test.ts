import { beforeAll, expect, it, vi } from 'vitest';
import { pastedInventory, readInventory } from '@/lib/core/inventory';
import { buildPlan, buildUnsealedPlan, parseChange } from '@/lib/core/plan';
import { HOSTS } from '@/test/server/scenario';
import { planOnce } from './plan-cache';

vi.mock('@/lib/core/plan', { spy: true });
beforeAll(() => void vi.stubEnv('QUORATE_SECRET', 'a secret for this test, and long enough'));

const inventory = readInventory(pastedInventory(HOSTS));
const request = (change) => ({
  inventory,
  tag: 'v2.30.0',
  inventoryPath: 'hosts.ini',
  change: parseChange({ title: 'Retire w2', operations: [{ remove: { host: 'w2' } }], ...change }),
});

it('plans again for other operations or another cluster, and not for other words', () => {
  const worded = request({
    title: 'Another title',
    description: 'Why',
    board: { verifier: 'On call' },
    window: { start: '2027-03-06T20:00:00Z', end: '2027-03-06T20:01:00Z', timeZone: 'UTC' },
  });
  planOnce('one', request({}));
  const { plan } = planOnce('one', worded);
  expect(buildUnsealedPlan).toHaveBeenCalledTimes(1);

  planOnce('one', request({ unreachable: ['w2'] }));
  planOnce('two', request({}));
  expect(buildUnsealedPlan).toHaveBeenCalledTimes(3);
  expect(plan).toEqual(buildPlan(worded).plan);
});
