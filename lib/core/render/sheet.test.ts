import { expect, test } from 'vitest';
import { add, planFor, playbook, remove, replace, STACKED } from '@/test/plans';
import { escapeMarkup } from './escape';
import { sheetHtml } from './formats';
import { sheetDocument } from './sheet';

const DRAFT = { mark: 'DRAFT' };
const replacement = planFor([replace('cp1', 'cp4')]);

const blocksOf = (plan) => sheetDocument(plan, DRAFT).sections.flatMap(({ blocks }) => blocks);
const stepsOf = (plan) => blocksOf(plan).filter(({ type }) => type === 'step');
const repeatsOf = (plan) => blocksOf(plan).filter(({ type }) => type === 'repeat');
const noteOf = ({ blocks }, label) => new Map(blocks.at(-1).facts).get(label);
const textOf = (plan, context = DRAFT) =>
  sheetHtml(plan, context)
    .split('<body>')[1]
    .replace(/<[^>]+>/g, '');

test('each step has its command, its machine and its expected result', () => {
  const shown = blocksOf(replacement).flatMap((one) => one.inFull ?? (one.number ? [one] : []));
  expect(shown.map(({ number }) => number)).toEqual(replacement.steps.map((_, index) => index + 1));
  for (const [index, step] of replacement.steps.entries()) {
    const { blocks, place } = shown[index];
    expect(blocks.find(({ type }) => type === 'code')?.text).toBe(step.command ?? step.patch);
    expect(place).toContain(
      step.where.hosts?.[0] ?? { controller: 'controller', person: 'By hand' }[step.where.on],
    );
    expect(noteOf(shown[index], 'Expect')).toBe(step.expected);
  }
});

test('advice is printed once, and each reference leads to the step’s own advice', () => {
  const steps = stepsOf(replacement);
  const references = steps.filter((step) => /^See step/.test(noteOf(step, 'If not')));
  expect(references.length).toBeGreaterThan(5);
  for (const step of references) {
    const target = Number(/\d+/.exec(noteOf(step, 'If not')));
    const advice = noteOf(
      steps.find(({ number }) => number === target),
      'If not',
    );
    expect(advice).toBe(replacement.steps[step.number - 1].onFailure);
  }
});

test('holds, the point of no return, and what a manual step asks are all there', () => {
  const text = textOf(replacement);
  for (const { hold, kind, why } of replacement.steps) {
    if (hold) expect(text).toContain(escapeMarkup(hold));
    if (kind === 'manual') expect(text).toContain(escapeMarkup(why));
  }
  expect(text.match(/POINT OF NO RETURN/g)).toHaveLength(1);
});

test('the same steps on further hosts are printed once', () => {
  const [edits, checks] = repeatsOf(replacement);
  expect(edits.title).toMatch(/^Repeat steps \d+ and \d+, one host at a time/);
  expect(edits.rounds.join()).toMatch(/^on cp3 \(steps \d+ and \d+\),on cp4 \(steps/);
  expect(checks.rounds.join()).toMatch(/^on cp3 \(step \d+\),on cp4 \(step/);
});

test.each([
  ['nothing', {}, 1],
  ['its command', { run: 'uptime -p', title: 'Run uptime' }, 0],
  ['a hold', { hold: 'cp1 is back' }, 0],
  ['its expected result', { expected: 'Under a minute' }, 0],
  ['its advice', { onFailure: 'Stop' }, 0],
])('a step that differs in %s from the one before', (_, difference, repeats) => {
  const steps = [
    { run: 'uptime', on: 'cp1' },
    { run: 'uptime', on: 'cp2', ...difference },
  ];
  expect(repeatsOf(planFor({ steps }))).toHaveLength(repeats);
});

test('a command that names its own host is never folded into another’s', () => {
  const steps = ['cp1', 'cp2'].map((on) => ({ run: `kubectl get node ${on}`, on }));
  expect(repeatsOf(planFor({ steps }))).toEqual([]);
});

test('the backout says on which machine each command runs', () => {
  expect(textOf(planFor([add('w4')]))).toContain('Run the command below on the controller');
  expect(textOf(replacement)).toMatch(/Drain cp1\) On cp2, run[^]*On that step’s host, run/);
});

test('a blocked plan gives its reasons, and nothing to paste', () => {
  const blocked = planFor([add('cp4', STACKED)]);
  const html = sheetHtml(blocked, DRAFT);
  expect(html).toContain('Do not run this plan');
  expect(html).toContain(escapeMarkup(blocked.findings[0].message));
  expect(html).not.toContain('<pre');
});

test.each([
  ['DONE', 'Do not run it again'],
  ['SUPERSEDED', 'Do not run it'],
  ['DRAFT', 'has not been approved'],
])('a sheet marked %s says what that means', (mark, words) => {
  expect(textOf(planFor([remove('w1')]), { mark })).toContain(words);
});

test('what an author left out is said once, and an unchecked step is flagged', () => {
  const steps = [
    { manual: 'Tell the owners' },
    { run: './drain-all.sh', why: 'Takes ten minutes' },
    playbook('remove-node.yml -e node=w3'),
  ];
  const text = textOf({ ...planFor({ steps }), verdict: 'needs-acknowledgement' });
  expect(text).not.toMatch(/Not stated|Written by the author/);
  expect(text.match(/stop and ask the author/g)).toHaveLength(1);
  expect(text).toMatch(/CAUTION Step 2 cannot be fully checked[^]*Takes ten minutes/);
});

test('a diff that nobody would type is on the screen only', () => {
  const plan = planFor(Array.from({ length: 70 }, (_, index) => add(`w${index + 4}`)));
  const last = sheetDocument(plan, DRAFT).sections.at(-1);
  expect(last.isScreenOnly).toBe(true);
  expect(last.blocks[1].text).toBe(plan.steps.find(({ patch }) => patch).patch);
  expect(textOf(plan)).toContain('The diff is too long to print');
});

test('user text stays text', () => {
  const hostile = '</style><script>alert(1)</script>';
  const change = { title: hostile, board: { controller: hostile }, steps: [{ manual: hostile }] };
  const html = sheetHtml(planFor(change), { ...DRAFT, cluster: hostile });
  expect(html).not.toContain('<script');
  expect(html.match(/<\/style>/g)).toHaveLength(1);
});

test('a way to undo the point of no return is not given as the next thing to do', () => {
  const plan = planFor([{ recover: { from: 'cp2', snapshot: '/root/etcd.db' } }]);
  const number = plan.steps.findIndex(({ id }) => id === plan.pointOfNoReturn) + 1;
  const { backout } = plan.steps[number - 1];
  const edited = plan.steps.with(number - 1, {
    ...plan.steps[number - 1],
    undo: { how: 'by-hand' },
  });
  const [before, after] = textOf({ ...plan, steps: edited }).split(`Undo step ${number} (`);
  expect(before).not.toContain(escapeMarkup(backout));
  expect(after).toContain(escapeMarkup(backout));
});
