import { describe, expect, it } from 'vitest';
import { add, planFor, remove, replace } from '@/test/plans';

const range = (last) => [
  { add: { host: `x[01:${last}]`, roles: ['worker'], vars: { ip: '198.51.100.101' } } },
];
const idsOf = ({ steps }) => steps.map(({ id }) => id);
const joinsOf = ({ steps }) => steps.filter(({ task }) => task === 'join');

/** The plan's steps as an author's list, with one of them edited. */
function listOf(plan, step?, edit?) {
  return {
    stepsWrittenFor: idsOf(plan),
    steps: idsOf(plan).map((id) => ({ generated: id, ...(id === step?.id && { edit }) })),
  };
}
const adding = (step, words) => ({ run: `${step.command} ${words}`, was: step.command });

describe('an edit of a generated step', () => {
  const operations = range('08');
  const plan = planFor(operations);
  const edited = (step, edit) =>
    planFor({ operations, ...listOf(plan, step, edit) }).steps[plan.steps.indexOf(step)];
  const held = joinsOf(plan)[1];

  it('of the command keeps the hold and the backout', () => {
    const { hold, backout, undo, why, expected, onFailure, title, id } = held;
    expect(hold).toBeDefined();
    expect(edited(held, adding(held, '-v'))).toMatchObject({
      ...{ hold, backout, undo, why, expected, onFailure, title, id },
      command: `${held.command} -v`,
    });
  });

  it('of one note changes nothing else', () => {
    expect(edited(held, { why: 'Mine' })).toEqual({ ...held, why: 'Mine' });
  });

  it('may not turn a check into a step that acts', () => {
    const check = plan.steps.find(({ expectation }) => expectation?.type === 'nodes');
    expect(() => edited(check, { run: 'kubectl delete node w1' })).toThrow(/this step is a check/);
  });
});

it.each([
  ['a worker', [replace('w1', 'w4')]],
  ['the first control plane', [replace('cp1', 'cp4')]],
])('keeps all else of every step whose command is edited, replacing %s', (_, operations) => {
  const plan = planFor(operations);
  const steps = plan.steps.map(({ id, command }) => ({
    generated: id,
    ...(command && { edit: { run: `${command} # edited` } }),
  }));
  const kept = ({ kind, hold, backout, undo, expectation, verifies, phase, where, id }) => ({
    ...{ id, kind, hold, backout, undo, expectation, verifies, phase, where },
  });
  expect(planFor({ operations, steps }).steps.map(kept)).toEqual(plan.steps.map(kept));
});

describe('a list that was written for other operations', () => {
  it.each([
    ['a wider range', range('08'), range('30')],
    ['a narrower range', range('30'), range('08')],
    ['another operation', [add('w4')], [add('w4'), remove('w1')]],
    ['another order', [replace('w1', 'w4')], [replace('w1', 'w4', { order: 'remove-first' })]],
    ['another kind of host', [replace('w1', 'w4')], [replace('cp1', 'cp4')]],
  ])('gives the planner’s steps for %s', (_, before, operations) => {
    const plan = planFor({ operations, ...listOf(planFor(before)) });
    expect(plan.steps).toEqual(planFor(operations).steps);
  });

  it('carries an edit of any batch over to a wider range', () => {
    const [narrow, wide] = [planFor(range('08')), planFor(range('30'))];
    joinsOf(narrow).forEach((batch, index) => {
      const plan = planFor({
        operations: range('30'),
        ...listOf(narrow, batch, adding(batch, '-v')),
      });
      expect(idsOf(plan)).toEqual(idsOf(wide));
      expect(joinsOf(plan).map(({ command }) => command)).toEqual(
        joinsOf(wide).map(({ command }, at) => (at === index ? `${command} -v` : command)),
      );
    });
  });

  it('keeps the author’s own step before the step that it preceded, and a deleted one out', () => {
    const before = planFor([add('w4')]);
    const { steps, stepsWrittenFor } = listOf(before);
    const own = steps.toSpliced(before.steps.indexOf(joinsOf(before)[0]), 0, { manual: 'Mine' });
    const plan = planFor({ operations: [add('w5')], steps: own.slice(1), stepsWrittenFor });
    expect(plan.steps[plan.steps.indexOf(joinsOf(plan)[0]) - 1].title).toBe('Mine');
    expect(idsOf(plan)).not.toContain(before.steps[0].id);
  });

  it('never moves an edit to another kind of step, or drops it unseen', () => {
    const before = planFor([add('w4')]);
    const list = listOf(before, joinsOf(before)[0], { why: 'Mine' });
    expect(() => planFor({ operations: [remove('w1')], ...list })).toThrow(/no step "join:w4"/);
  });

  it('does not guess where the edited word has changed too', () => {
    const before = planFor([add('w4')]);
    const [{ command: was }] = joinsOf(before);
    const list = listOf(before, joinsOf(before)[0], { run: was.replace('=w4', '=w4,cp1'), was });
    expect(() => planFor({ operations: [add('w5')], ...list })).toThrow(/the part that you edited/);
  });
});
