import { describe, expect, test } from 'vitest';
import { ALL_HOSTS, typed } from '@/test/evidence';
import { judged } from '@/test/judged-outputs';
import { add, addressOf, planFor, remove, replace } from '@/test/plans';
import { memberList, nodeList, passingOutput, recap, report } from '@/test/run-output';
import { RunFold } from './progress';
import { toEvent } from './record';

const plan = planFor([replace('cp1', 'cp4'), add('w4'), remove('w3')]);
const checks = plan.steps.filter(({ kind }) => kind === 'check');
const stepOf = (id) => plan.steps.find((step) => step.id === id);
const END = 'end of output\n';

test.each([
  ['nothing', () => ''],
  ['their own command', ({ command }) => command],
  ['their own command at a prompt', ({ command }) => typed(command, '')],
  ['their own Expected', ({ expected }) => expected],
  ['their own Expected, and the end', ({ expected }) => `Expected: ${expected}\n${END}`],
  [
    'their own Expected, wrapped',
    ({ expected }) => `${expected.replace(/(.{30}\S*) /g, '$1\n  ')}\n${END}`,
  ],
  [
    'all of their own words',
    (step) => [step.title, step.why, step.command, step.expected, END].join('\n'),
  ],
  ['a green recap', () => recap(ALL_HOSTS)],
  ['an error', () => 'bash: kubectl: command not found'],
  ['an error and the end', () => `Error: context deadline exceeded\n${END}`],
  ['a refused connection', () => 'The connection to the server 127.0.0.1:6443 was refused'],
])('a plan’s checks never pass on %s', (_, outputOf) => {
  expect(checks.length).toBeGreaterThan(15);
  const states = checks.map((step) => [step.id, judged(plan, step, outputOf(step)).state]);
  expect(states.filter(([, state]) => state !== 'failed' && state !== 'unclear')).toEqual([]);
});

describe('a playbook', () => {
  test('passes with a failure that was ignored', () => {
    const log = `fatal: [w4]: FAILED! => {"msg": "x\n...ignoring\n${recap(['localhost', 'w4'])}`;
    expect(judged(plan, stepOf('join:w4'), log).state).toBe('passed');
  });

  test('fails by its exit status where it has no recap', () => {
    const output = 'ERROR! the playbook could not be found';
    expect(judged(plan, stepOf('join:w4'), output, { exitCode: 1 }).state).toBe('failed');
  });

  test('must have reached every host', () => {
    const output = passingOutput(stepOf('facts'));
    expect(judged(plan, stepOf('facts'), output).state).toBe('passed');
    expect(judged(plan, stepOf('facts'), output.replace(/^w2 .*\n/m, '')).state).toBe('unclear');
  });

  test('that removes a host is never passed by a green recap', () => {
    const step = stepOf('remove:w3');
    expect(judged(plan, step, passingOutput(step), { exitCode: 0 })).toMatchObject({
      state: 'done',
      result: { summary: expect.stringContaining('does not prove the removal') },
    });
  });
});

describe('what a check that does not pass has seen', () => {
  const verifying = (host, what, is) =>
    checks.findLast(({ verifies }) =>
      verifies?.some((one) => one.host === host && one.what === what && one.is === is),
    );
  const seen = (step, output, more) =>
    Object.fromEntries(judged(plan, step, output, more).seen.map(({ host, is }) => [host, is]));
  const at = (host, more) => ({ host, address: addressOf(host), ...more });

  test('of Nodes', () => {
    const step = verifying('w3', 'node', 'absent');
    const list = nodeList(['cp2', 'cp3', 'w1', 'w3'], ['cp4']);
    const listedOnly = { cp4: 'down', w3: 'up' };
    expect(seen(step, list)).toEqual({ ...listedOnly, cp1: 'absent', w4: 'absent' });
    expect(seen(step, list.replace(END, ''))).toEqual(listedOnly);
    expect(seen(step, list, { cut: true })).toEqual(listedOnly);
    expect(seen(step, list, { exitCode: 255 })).toEqual(listedOnly);
    expect(seen(step, nodeList(['other1', 'other2']))).toEqual({});
    expect(seen(step, 'Error: timed out')).toEqual({});
  });

  test('of a Node that was asked for by name', () => {
    const step = stepOf('ready:w4');
    expect(
      seen(step, 'Error from server (NotFound): nodes "w4" not found', { exitCode: 1 }),
    ).toEqual({ w4: 'absent' });
    expect(seen(step, nodeList(['w1']))).toEqual({});
  });

  test('of members', () => {
    const step = verifying('cp1', 'member', 'absent');
    const others = [at('cp2'), at('cp3')];
    expect(seen(step, memberList([at('cp1'), ...others]))).toEqual({ cp1: 'up', cp4: 'absent' });
    expect(seen(step, memberList([...others, at('cp4', { unstarted: true })]))).toEqual({
      cp1: 'absent',
      cp4: 'down',
    });
    expect(seen(step, memberList(others, { peer: 2382, client: 2383 }))).toEqual({});
    expect(seen(step, memberList([at('e1'), at('e2')]))).toEqual({});
  });
});

describe('a verdict that comes with a report', () => {
  const step = stepOf('ready:w4');
  const result = { outcome: 'fail', summary: 'The runner’s own.', differences: [] };

  test('wins where it is stricter, and the facts are still the output’s', () => {
    const verdict = { state: 'failed', result, seen: [{ host: 'w4', what: 'node', is: 'absent' }] };
    expect(judged(plan, step, nodeList(['w4']), { verdict })).toEqual({
      state: 'failed',
      result,
      seen: [{ host: 'w4', what: 'node', is: 'up' }],
    });
  });

  test('is ignored where it is laxer', () => {
    const verdict = { state: 'passed', result: { ...result, outcome: 'pass' } };
    expect(judged(plan, step, nodeList([], ['w4']), { verdict }).state).toBe('failed');
  });
});

test('what a person typed is recorded as typed', () => {
  const text = 'First pass: drain w1';
  expect(toEvent(plan, new RunFold(plan).progress, report('note', { text })).text).toBe(text);
});
