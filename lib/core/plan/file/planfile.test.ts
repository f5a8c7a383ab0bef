import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { add, planFor, replace } from '@/test/plans';
import { runbookHtml, runbookMarkdown } from '../../render';
import { readPlan, writePlan } from './index';

const plan = planFor([replace('cp3', 'cp4')]);

test('a plan reads back whole, however it is indented', () => {
  expect(readPlan(writePlan(plan))).toEqual(plan);
  expect(writePlan(readPlan(JSON.stringify(plan, null, 2)))).toBe(writePlan(plan));
});

test('the same input gives the same digest, and any other input another', () => {
  const digests = [
    planFor([add('w4')]),
    planFor([add('w4')]),
    planFor([add('w5')]),
    planFor([add('w4')], { tag: 'v2.29.1' }),
    planFor([add('w4')], { vars: { unrelated: 1 } }),
    planFor([add('w4', ['worker'], { vars: { ansible_password: 'one' } })]),
    planFor([add('w4', ['worker'], { vars: { ansible_password: 'two' } })]),
  ].map(({ digest }) => digest);
  expect(digests[0]).toBe(digests[1]);
  expect(new Set(digests).size).toBe(digests.length - 1);
});

test.each([
  [
    'a changed command',
    writePlan(plan).replace('cluster.yml"', 'reset.yml"'),
    /does not match its digest/,
  ],
  ['a cut file', writePlan(plan).slice(0, -9), /not valid JSON/],
  ['a later format', JSON.stringify({ ...plan, formatVersion: 99 }), /needs a newer Quorate/],
  ['another file', '[]', /not a Quorate plan/],
])('%s is refused', (_, text, cause) => {
  expect(() => readPlan(text)).toThrow(cause);
});

// Never regenerate this file: it stands for the plans that users have stored.
test('a plan stored in format 1 still opens whole and prints', () => {
  const text = readFileSync(new URL('fixtures/format-1.json', import.meta.url), 'utf8');
  const stored = readPlan(text);
  expect(writePlan(stored)).toBe(text);
  const removal = stored.steps.find(({ id }) => id === stored.pointOfNoReturn);
  expect(removal.actions).toContainEqual({
    type: 'leave',
    what: 'member',
    hosts: stored.hosts.leaving,
  });
  expect(removal.undo).toEqual({ how: 'impossible' });
  expect(stored.steps.flatMap(({ verifies = [] }) => verifies)).toContainEqual(
    expect.objectContaining({ host: stored.hosts.leaving[0], what: 'node', is: 'absent' }),
  );
  for (const render of [runbookMarkdown, runbookHtml])
    expect(render(stored, { mark: 'DONE' })).toContain(stored.digest);
});
