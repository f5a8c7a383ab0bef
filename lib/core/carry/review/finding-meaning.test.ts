import { expect, it } from 'vitest';
import type { Finding } from '../../model';
import { newFindings } from './finding-meaning';

function finding(id: string, more: Partial<Finding> = {}): Finding {
  return { id, rule: 'node-drift', severity: 'acknowledge', message: id, fix: '', ...more };
}
const raised = (before: Finding, now: Finding) =>
  newFindings({ findings: [before] }, { findings: [now] }).length > 0;

it('goes by a finding’s faults, whatever its words', () => {
  const before = finding('a', { faults: ['silent w1', 'silent w2'] });
  expect(raised(before, finding('b', { faults: ['silent w2'] }))).toBe(false);
  expect(raised(before, finding('a', { faults: ['silent w2', 'silent w3'] }))).toBe(true);
  expect(raised(before, finding('b', { faults: ['silent w2'], severity: 'block' }))).toBe(true);
});

it('takes any change for news where a rule names no faults', () => {
  expect(raised(finding('a'), finding('a'))).toBe(false);
  expect(raised(finding('a', { hosts: ['w1'] }), finding('b', { hosts: ['w1'] }))).toBe(true);
});

it('keeps the approval of a plan that was stored without faults, while the finding is the same', () => {
  expect(raised(finding('a'), finding('a', { faults: ['silent w1'] }))).toBe(false);
  expect(raised(finding('a'), finding('b', { faults: ['silent w1'] }))).toBe(true);
});
