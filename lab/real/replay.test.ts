// Replays what real Kubespray runs recorded. It needs no lab.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { judgeFinish, pending } from '@/lib/core/carry';
import { checkCondition, workCondition } from '@/lib/core/carry/bundle/script/judges';
import { HELPER_HOSTS, lastRecapRows } from '@/lib/core/carry/judge/recap';
import { playedHosts } from '@/lib/core/carry/run/recap-hosts';
import { touchedHosts } from '@/lib/core/carry/run/steps';
import { holdsInShell } from '@/test/shell-judges';
import { generatedFiles } from './generate';
import { readRecords } from './record';
import { isOutdated } from './replan';
import { labRuns, standings } from './report';

const recorded = standings(readRecords()).filter(
  ({ record, scenario }) => record && !scenario.isBaseline,
);

/** How etcdctl is started does not change what it prints. */
const asked = (command) =>
  command
    ?.replace(/env -i (\S+\/etcdctl( --(cacert|cert|key)=\S+)+|PATH=\S+ etcdctl\.sh)/g, 'etcdctl')
    .replaceAll(' --endpoints=https://127.0.0.1:2379', '');

/** Each step that printed something, as today's plan has it where that asks the same. */
function replayed({ record, plan }) {
  return record.steps
    .filter(({ kind, output }) => output !== undefined && kind !== 'manual' && kind !== 'inventory')
    .map(({ id, kind, command, expectation, output, exitCode }) => {
      const today = plan.steps.find((step) => step.id === id);
      const words = { title: '', why: '', expected: '', onFailure: '' };
      const step =
        asked(today?.command) === asked(command)
          ? today
          : { argv: [], ...words, ...today, id, kind, command, expectation };
      const { state } = judgeFinish(plan, pending(step, 1), { output, exitCode });
      return { step, output, exitCode, state };
    });
}

const verdicts = (standing) =>
  replayed(standing).map(({ step, state }) => ({ id: step.id, state }));

describe.each(recorded)('$scenario.name', (standing) => {
  const { scenario, record, plan } = standing;

  test('the judge reaches the observer’s verdict', () => {
    const faults = verdicts(standing).filter(({ state }) => state !== 'passed' && state !== 'done');
    if (record.observer.complaints.length === 0) expect(faults).toEqual([]);
    else expect(faults.map(({ state }) => state)).toContain('failed');
  });

  test('a real recap lists only hosts that the simulator’s plays reach', () => {
    for (const { step, output } of replayed(standing).filter(
      (one) => one.step.kind === 'playbook',
    )) {
      const reached = [...playedHosts(step), ...touchedHosts(step), ...HELPER_HOSTS];
      const others = lastRecapRows(output).filter(({ host }) => !reached.includes(host));
      if (step.command.includes('--limit')) expect.soft(others, step.id).toEqual([]);
    }
  });

  test('run.sh’s judges agree on each step', () => {
    for (const { step, output, exitCode, state } of replayed(standing)) {
      const condition = step.kind === 'check' ? checkCondition(step) : workCondition(plan, step);
      const goesOn = state !== 'failed' && state !== 'unclear';
      expect.soft(holdsInShell(condition, output, exitCode), step.id).toBe(goesOn);
    }
  });

  test(scenario.wrong ? 'its rule still blocks it' : 'it is not blocked', () => {
    const blocks = plan.findings.filter(({ severity }) => severity === 'block');
    if (scenario.wrong) expect(blocks.map(({ rule }) => rule)).toContain(scenario.wrong.rule);
    else expect(blocks).toEqual([]);
  });
});

describe('the record of replacing the first control plane', () => {
  const standing = recorded.find(({ scenario }) => scenario.name === 'replace-first');
  const { record } = standing;
  const withStep = (id, change) => ({
    ...record,
    steps: record.steps.map((step) => (step.id === id ? { ...step, ...change(step) } : step)),
  });
  const asRun = {
    steps: record.steps.map(({ on, command, ...step }) => ({
      ...step,
      ...(step.kind === 'inventory' ? { patch: command } : command && { command }),
      where: on ? { on: 'hosts', hosts: on } : { on: 'controller' },
    })),
  };

  test('is outdated by another changing command, and not by another check', () => {
    const longer = ({ command }) => ({ command: `${command} -v` });
    expect(isOutdated(record, asRun)).toBe(false);
    expect(isOutdated(withStep('join:cp4', longer), asRun)).toBe(true);
    expect(isOutdated(withStep('nodes:post-check', longer), asRun)).toBe(false);
  });

  test('would have failed with a control plane left cordoned', () => {
    const cordoned = withStep('nodes:post-check', ({ output }) => ({
      output: output.replace(/^(cp2 +Ready)/m, '$1,SchedulingDisabled'),
    }));
    expect(verdicts({ ...standing, record: cordoned })).toContainEqual({
      id: 'nodes:post-check',
      state: 'failed',
    });
  });
});

test('what is generated from the records is current; `npm run lab -- report` rewrites it', async () => {
  for (const [path, text] of await generatedFiles()) expect(readFileSync(path, 'utf8')).toBe(text);
});

test('the follow-up of an abandoned change vouches for no other plan', () => {
  const vouching = labRuns(recorded).runs.map(({ scenario }) => scenario);
  expect(vouching).toContain('replace-first');
  expect(vouching).not.toContain('follow-up-of-abandoned');
});
