import { beforeAll, expect, test } from 'vitest';
import { GOOD_PLANS, judgeMutants } from './mutation';

let mutants;
const labelsOf = (outcome) =>
  mutants.filter((mutant) => mutant.outcome === outcome).map(({ label }) => label);

beforeAll(() => {
  mutants = GOOD_PLANS.flatMap((good) => [...judgeMutants(good)]);
  const counts = {};
  for (const { kind, outcome } of mutants) {
    counts[kind] ??= {};
    counts[kind][outcome] = (counts[kind][outcome] ?? 0) + 1;
  }
  console.table(counts);
}, 600_000);

test('every harmful mutant of a good plan is caught', () => {
  expect(labelsOf('missed')).toEqual([]);
});

test('each kind of mutation did harm somewhere, and some mutants were harmless', () => {
  const kinds = (some) => new Set(some.map(({ kind }) => kind));
  expect(kinds(mutants.filter(({ outcome }) => outcome === 'caught'))).toEqual(kinds(mutants));
  expect(kinds(mutants).size).toBe(9);
  expect(labelsOf('harmless, passed').length).toBeGreaterThan(0);
});

test('a harmless mutant is blocked only for naming a host that is no longer listed', () => {
  const alarms = mutants.filter(
    ({ kind, outcome, blockers }) =>
      outcome === 'harmless, blocked' &&
      !(kind === 'change node' && String(blockers) === 'removal-target'),
  );
  expect(alarms.map(({ label, blockers }) => `${label}: ${blockers}`)).toEqual([]);
});
