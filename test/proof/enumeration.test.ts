import { expect, test } from 'vitest';
import { RELEASES } from '@/lib/core/inventory';
import { covering, pass, tally, variations } from './enumeration';
import { TAGS } from './model/releases';

/** QUORATE_PROOF is `all`, or some of the passes, as in `1,2`. */
function chosenPasses(choice = process.env.QUORATE_PROOF) {
  const all = TAGS.map((_, index) => index + 1);
  if (!choice) return [];
  const chosen = choice === 'all' ? all : choice.split(',').map(Number);
  if (chosen.every((number) => all.includes(number))) return chosen;
  throw new Error(`QUORATE_PROOF takes "all", or numbers from 1 to ${all.length}, not "${choice}"`);
}

function prove(name, requests) {
  const { counts, faults } = tally(requests);
  console.log(name, JSON.stringify(counts));
  expect(faults).toEqual([]);
  expect(counts.safe).toBeGreaterThan(0);
  return counts;
}

test('the naive model knows every release', () => {
  expect(RELEASES.map(({ tag }) => tag).sort()).toEqual(TAGS);
});

test('no harmful plan passes and no safe request is blocked, for each shape of request', () => {
  expect(prove('covering part', covering()).blocked).toBeGreaterThan(0);
});

test('safe requests end as asked with each API access, the events cluster and no k8s_cluster', () => {
  prove('variations', variations());
});

for (const number of chosenPasses()) {
  test(`pass ${number} of the whole cross product holds`, { timeout: 0 }, () => {
    expect(prove(`pass ${number}`, pass(number)).blocked).toBeGreaterThan(0);
  });
}
