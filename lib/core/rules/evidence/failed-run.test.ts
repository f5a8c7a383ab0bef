import { expect, test } from 'vitest';
import { ALL_HOSTS, minutesAgo, planWith, recap, saidBy } from '@/test/evidence';
import { joinWorker } from '@/test/own-steps';

const NO_SSH = recap(ALL_HOSTS, { w3: { unreachable: 1 } });
const said = (outputs, more) =>
  saidBy('failed-run', planWith({ steps: joinWorker(), ...more }, outputs));

test('an unreachable or failed host in a recap is named', () => {
  expect(said([NO_SSH])).toEqual([expect.stringMatching(/^acknowledge: .* w3 unreachable/)]);
  expect(said([recap(ALL_HOSTS, { cp2: { failed: 1 } })])).toEqual([
    expect.stringMatching(/^acknowledge: .* cp2 failed/),
  ]);
});

test('a newer recap of that host, or naming it as down, settles it', () => {
  expect(said([minutesAgo(9, NO_SSH), recap(['w3'])])).toEqual([]);
  expect(said([minutesAgo(9, NO_SSH), recap(['w1'])])).toHaveLength(1);
  expect(said([NO_SSH], { unreachable: ['w3'] })).toEqual([]);
});

test('an old recap is a note', () => {
  expect(said([minutesAgo(600, NO_SSH)])).toEqual([expect.stringMatching(/^note: /)]);
});
