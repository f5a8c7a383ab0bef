import { expect, test } from 'vitest';
import { planFor, remove } from '@/test/plans';
import { escapeMarkup } from '../escape';
import { runbookHtml, runbookMarkdown, sheetHtml } from '../formats';

const DRAFT = { mark: 'DRAFT' };
const plan = planFor({
  operations: [{ maintain: { hosts: 'kube_node', reboot: true } }],
  waves: { size: 1 },
});
const inWave = (number) => plan.steps.filter(({ wave }) => wave?.number === number);
const withStep = (step, edit) => ({
  ...plan,
  steps: plan.steps.map((one) => (one === step ? { ...one, ...edit } : one)),
});

test('the sheet gives each later step its own command, or the step that has the same', () => {
  const [, ...printed] = sheetHtml(plan, DRAFT).split('<article>');
  expect(printed).toHaveLength(plan.steps.length);
  for (const step of [...inWave(2), ...inWave(3)]) {
    const text = printed[plan.steps.indexOf(step)].split('</article>')[0];
    const same = /as in step (\d+)/.exec(text)?.[1];
    if (same) expect(plan.steps[same - 1].command).toBe(step.command);
    else expect(text).toContain(escapeMarkup(step.command));
    expect(text).not.toContain('If not');
  }
});

test('a later wave keeps a hold and an expected result of its own', () => {
  const edited = withStep(inWave(3)[0], { hold: 'The queue is empty', expected: 'Two lines' });
  expect(sheetHtml(edited, DRAFT)).toMatch(/The queue is empty[^]*Two lines/);
  expect(runbookHtml(edited, DRAFT)).toContain('The queue is empty');
});

test('the board sees one wave and a table of the rest; Markdown has every command', () => {
  const html = runbookHtml(plan, DRAFT);
  expect(html).toContain('drain node/w1');
  expect(html).not.toContain('node/w3');
  expect(html).toContain('<td>3</td><td>w3</td>');
  const markdown = runbookMarkdown(plan, DRAFT);
  for (const { command } of plan.steps) expect(markdown).toContain(command);
});

test('a later wave’s undo is printed where its own steps do not hold it', () => {
  const undo = { how: 'command', command: 'put-back w3' };
  const edited = withStep(inWave(3)[0], { undo, backout: 'Run `put-back w3`.' });
  expect(sheetHtml(edited, DRAFT)).toContain('put-back w3');
  expect(sheetHtml(plan, DRAFT).split('Backout</h2>')[1]).not.toMatch(/node\/w3| cordon /);
});

test('a rolling change is not called harmless', () => {
  const summary = runbookMarkdown(plan, DRAFT).split('## Findings')[0];
  expect(summary).toMatch(/Medium\.[^]*Pods on w1, w2 and w3[^]*does not come back/);
});

test('a wave has a heading only where there are several', () => {
  expect(sheetHtml(plan, DRAFT)).toContain('Wave 1: w1');
  expect(sheetHtml(planFor([remove('w1')]), DRAFT)).not.toContain('Wave 1');
});
