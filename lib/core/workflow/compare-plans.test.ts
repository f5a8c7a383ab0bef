import { expect, it } from 'vitest';
import { add, planFor } from '@/test/plans';
import { comparePlans } from '.';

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
  expect(result.fields).toEqual([{ name: 'Title', before: 'A change', after: 'Other' }]);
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
