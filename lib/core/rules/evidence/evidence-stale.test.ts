import { expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { health, memberList, minutesAgo, outcomeOf, planWith, saidBy } from '@/test/evidence';
import { add, replace } from '@/test/plans';
import { buildPlan } from '../../plan';

const RULE = 'evidence-stale';
const REPLACE = [replace('cp3', 'cp4')];
const aged = (minutes) => [memberList(), minutesAgo(minutes, health())];

test('output is fresh up to the limit', () => {
  expect(outcomeOf(planWith(REPLACE, aged(60)), RULE)).toBe('passed');
  expect(saidBy(RULE, planWith(REPLACE, aged(61)))).toEqual([
    'acknowledge: This evidence is more than 60 minutes old: etcd health (2026-03-01 01:59 UTC).',
  ]);
});

test('old output that the change does not rest on is a note', () => {
  expect(saidBy(RULE, planWith([add('w4')], aged(61)))).toEqual([expect.stringMatching(/^note/)]);
});

test('newer output of the same kind replaces it', () => {
  expect(outcomeOf(planWith(REPLACE, [...aged(900), health()]), RULE)).toBe('passed');
});

test.each([
  [{ maxEvidenceAgeMinutes: 5 }, 'finding'],
  [{ now: undefined }, 'finding'],
  [{ evidence: [] }, 'not-applicable'],
])('with %o it gives %s', (more, outcome) => {
  const { plan } = buildPlan({ ...given.requestWith(REPLACE, aged(10)), ...more });
  expect(outcomeOf(plan, RULE)).toBe(outcome);
});

test('the digest stays the same while the evidence stays fresh', () => {
  const request = given.requestWith(REPLACE, aged(10));
  const later = buildPlan({ ...request, now: given.ago(-20) });
  expect(later.plan.digest).toBe(buildPlan(request).plan.digest);
});
