import { expect, test } from 'vitest';
import { buildPlan } from '@/lib/core/plan';
import { add, findingsOf, planFor, requestFor } from '@/test/plans';

test('a provisional release needs acknowledging, and a verified one does not', () => {
  expect(findingsOf(planFor([add('w4')], { tag: 'v2.32.0' }), 'release-unverified')).toHaveLength(
    1,
  );
  expect(planFor([add('w4')], { tag: 'v2.31.0' }).verdict).toBe('ready');
});

test('an unknown tag needs a stand-in, and then needs acknowledging', () => {
  const request = { ...requestFor({ operations: [add('w4')] }), tag: 'our-fork' };
  expect(() => buildPlan(request)).toThrow(/Known tags: v2.25.0/);
  const { plan } = buildPlan({ ...request, treatAs: 'v2.30.0' });
  expect(plan.kubespray).toMatchObject({ tag: 'our-fork', treatedAs: 'v2.30.0' });
  expect(plan.verdict).toBe('needs-acknowledgement');
});
