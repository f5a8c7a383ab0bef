import { expect, it } from 'vitest';
import { add, planFor, replace } from '@/test/plans';
import { readPlan, sealPlan, writePlan } from '../../plan';
import { comparePlans } from './compare-plans';

const own = (...commands) => planFor({ steps: commands.map((run) => ({ run })) });
const steps = (before, after) =>
  comparePlans(before, after).steps.map(({ change, number }) => `${change} ${number}`);

it('finds nothing between equal plans', () => {
  expect(comparePlans(planFor([add('w4')]), planFor([add('w4')]))).toEqual({
    fields: [],
    steps: [],
    findings: { added: [], gone: [] },
  });
});

it('names a changed field, and shows a changed address inside an inventory edit', () => {
  const moved = add('w4', ['worker'], {
    vars: { ansible_host: '198.51.100.9', ip: '198.51.100.9' },
  });
  const result = comparePlans(
    planFor([add('w4')]),
    planFor({ title: 'Other', operations: [moved] }),
  );
  expect(result.fields).toMatchObject([
    { name: 'Title', before: 'A change', after: 'Other' },
    { name: 'Resulting inventory' },
    { name: 'Hosts that join or leave', after: expect.stringContaining('198.51.100.9') },
  ]);
  const { patch } = result.steps.find(({ id }) => id === 'list:w4');
  expect(patch).toMatch(/^- .*198\.51\.100\.4\n\+ .*198\.51\.100\.9\n/m);
});

it('tells an inserted, removed, moved or edited step from those that only shift', () => {
  const before = own('aaa', 'bbb', 'ccc');
  expect(steps(before, own('zzz', 'aaa', 'bbb', 'ccc'))).toEqual(['added 1']);
  expect(steps(before, own('aaa', 'ccc'))).toEqual(['removed 2']);
  expect(steps(before, own('ccc', 'aaa', 'bbb'))).toEqual(['moved 1']);
  expect(steps(before, own('aaa', 'bbb --force', 'ccc'))).toEqual(['edited 2']);
});

it('notices the same command on another host', () => {
  const on = (host) => planFor({ steps: [{ run: 'reboot', on: host }] });
  expect(comparePlans(on('w1'), on('cp1')).steps[0].patch).toContain('+ # Where: cp1');
});

it('reports a new finding, and not one whose step was renumbered', () => {
  const { added, gone } = comparePlans(own('aaa'), own('zzz', 'aaa')).findings;
  expect([added.map(({ step }) => step), gone]).toEqual([['own:1'], []]);
});

it('finds nothing between a plan and its stored copy', () => {
  const plan = planFor([replace('cp1', 'cp4')]);
  expect(comparePlans(readPlan(writePlan(plan)), plan)).toMatchObject({ fields: [], steps: [] });
});

it('shows the edit of a step that also moved', () => {
  const after = planFor({ steps: [{ run: 'ccc', why: 'Sooner' }, { run: 'aaa' }, { run: 'bbb' }] });
  expect(comparePlans(own('aaa', 'bbb', 'ccc'), after).steps).toMatchObject([
    { change: 'moved', number: 1, patch: expect.stringContaining('+ # Why: Sooner') },
  ]);
});

it('tells of two steps that changed places and were both edited', () => {
  const plan = planFor([add('w4')]);
  const [first, second, ...rest] = plan.steps;
  const swapped = [second, first].map((step) => ({ ...step, title: `${step.title}!` }));
  const { steps } = comparePlans(plan, sealPlan({ ...plan, steps: [...swapped, ...rest] }));
  expect(steps.map(({ change }) => change)).toEqual(['moved', 'moved']);
});

/** A copy of the value for each of its leaves, with that one changed. */
function mutations(value) {
  if (typeof value === 'string') return [`${value}x`];
  if (typeof value === 'number') return [value + 1];
  if (typeof value === 'boolean') return [!value];
  if (value === null || value === undefined) return [];
  return Object.entries(value).flatMap(([key, part]) =>
    mutations(part).map((changed) =>
      Array.isArray(value) ? value.with(Number(key), changed) : { ...value, [key]: changed },
    ),
  );
}

it('reports a step that differs in any one value', () => {
  const { steps: all, ...rest } = planFor([replace('w1', 'w4')]);
  for (const { id, ...step } of all) {
    for (const changed of mutations(step)) {
      if (changed.kind !== step.kind) continue;
      const [before, after] = [step, changed].map((one) => ({ ...rest, steps: [{ ...one, id }] }));
      expect(comparePlans(before, after).steps).toMatchObject([
        { change: 'edited', patch: expect.stringMatching(/^[+-] /m) },
      ]);
    }
  }
});

it('is never empty where any other value differs', () => {
  const { steps: all, digest, ...rest } = planFor([replace('cp3', 'cp4')]);
  const before = sealPlan({ ...rest, steps: [] });
  for (const changed of mutations(rest)) {
    const { fields, findings } = comparePlans(before, sealPlan({ ...changed, steps: [] }));
    expect(fields.length + findings.added.length).toBeGreaterThan(0);
  }
});

it('says where to look if it cannot name the difference', () => {
  const { digest, ...plan } = own('aaa');
  const findings = plan.findings.map((finding) => ({ ...finding, fix: 'Other advice.' }));
  expect(comparePlans(sealPlan(plan), sealPlan({ ...plan, findings })).fields).toMatchObject([
    { name: 'Something else', after: expect.stringContaining('in findings.') },
  ]);
});
