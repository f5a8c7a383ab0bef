// Each kind of check: a passing output, changed in one way, must fail here and in the dashboard.
import { describe, expect, test } from 'vitest';
import { judged } from '@/test/judged-outputs';
import { add, planFor, replace } from '@/test/plans';
import { passingOutput } from '@/test/run-output';
import { holdsInShell } from '@/test/shell-judges';
import { checkCondition } from './judges';

const ROW = /^\|.*:\/\/.*\n/m;
const swap = (from, to) => (text) => text.replace(from, to);
const addRow = (change) => swap(ROW, (row) => row + change(row.replace(/\.\d+:/g, '.99:')));
const before = (line) => (text) => `${line}\n${text}`;
const node = (name) => swap(/\n/, `\n${name}   Ready   <none>   4d   v1.34.3\n`);

const MUTATIONS = {
  'etcd-members': () => ({
    'a member is missing': swap(ROW, ''),
    'one more member': addRow(swap(/[\da-f]{16}/, 'aaaaaaaaaaaaaaaa')),
    'another address': swap(/\.\d+:238/, '.99:238'),
    unstarted: swap('  started', 'unstarted'),
    'a learner': swap('false', ' true'),
    'the other cluster': swap(
      /:23\d\d/g,
      (port) => ({ ':2379': ':2383', ':2380': ':2382', ':2382': ':2380', ':2383': ':2379' })[port],
    ),
    'no closing line': swap(/\+[-+]+\n$/, ''),
  }),
  'etcd-health': () => ({
    'a member is missing': swap(ROW, ''),
    unhealthy: swap(' true', 'false'),
    'an alarm': swap(/ {8}\|\n/, 'NOSPACE |\n'),
    'one more, healthy': addRow((row) => row),
    'one more, unhealthy': addRow(swap(' true', 'false')),
  }),
  nodes: ({ ready, absent, others, version, mayBeCordoned = [] }) => ({
    ...(ready.length > 0 && {
      NotReady: swap(' Ready', ' NotReady'),
      'a Node is missing': swap(/\n.*/, ''),
    }),
    ...(ready.length > mayBeCordoned.length && {
      cordoned: swap(new RegExp(`^${ready.at(-1)} +Ready`, 'm'), '$&,SchedulingDisabled'),
    }),
    ...(version && { 'another version': swap(version, `${version}0`) }),
    ...(others && { 'an unlisted Node': node('stranger') }),
    ...Object.fromEntries(absent.map((name) => [`${name} is listed`, node(name)])),
    'a row is cut': swap(/ +v1.*/, ''),
  }),
  text: ({ includes, excludes, noOtherUrl }) => ({
    ...Object.fromEntries(
      includes.map((word) => [`${word} is longer`, swap(`${word}\n`, `${word}0\n`)]),
    ),
    ...Object.fromEntries(
      excludes.map((word) => [`${word} is there`, before(`\x1b[01;31m\x1b[K${word}\x1b[m\x1b[K`)]),
    ),
    ...(noOtherUrl && {
      'one more URL': before(`--etcd-servers=https://${includes[0]},https://etcd.example.com:2379`),
      'one more address': before(`--etcd-servers=https://${includes[0]},203.0.113.9:2379`),
    }),
    'a word is only the client’s': swap(includes[0], `Client Version: ${includes[0]}`),
  }),
  'last-line': () => ({
    'a host failed': before('w4 | FAILED | rc=1 >>'),
    'no host': before('[WARNING]: No hosts matched, nothing to do'),
    'another last line': (text) => `${text}more\n`,
  }),
  empty: () => ({
    'an alarm': before('memberID:1 alarm:NOSPACE'),
    'a comment': before('# one alarm'),
  }),
  'ansible-version': ({ from, below }) => ({
    'too new': swap(from, below),
    'too old': swap(from, '2.9.27'),
  }),
};

const plan = planFor([replace('cp1', 'cp4'), add('w4')], {
  vars: { etcd_events_cluster_enabled: true, etcd_events_cluster_setup: true },
});
const checks = plan.steps.filter(({ kind }) => kind === 'check');
const distinct = [...new Map(checks.map((step) => [checkCondition(step), step])).values()];

test('the plan has every kind of check', () => {
  expect(new Set(checks.map(({ expectation }) => expectation.type))).toEqual(
    new Set(Object.keys(MUTATIONS)),
  );
});

describe.each(distinct)('$id', (step) => {
  const good = passingOutput(step);
  const verdicts = (output, exitCode = 0) => ({
    run: judged(plan, step, output, { exitCode }).state === 'passed',
    shell: holdsInShell(checkCondition(step), output, exitCode),
  });

  test('passes as it is, in colour, and with Windows line ends', () => {
    const coloured = good.replace(/.+/g, '\x1b[0;32m$&\x1b[0m').replaceAll('\n', '\r\n');
    for (const output of [good, coloured])
      expect(verdicts(output)).toEqual({ run: true, shell: true });
  });

  test('passes with no other exit status, and not when cut', () => {
    for (const status of [1, 124, 255])
      expect(verdicts(good, status)).toEqual({ run: false, shell: false });
    expect(judged(plan, step, good, { exitCode: 0, cut: true }).state).toBe('unclear');
  });

  test('fails with any one thing wrong', () => {
    const mutations = {
      ...MUTATIONS[step.expectation.type](step.expectation),
      'an error': (text) => `${text}Error: timed out\n`,
    };
    for (const [name, mutate] of Object.entries(mutations)) {
      const output = mutate(good);
      expect.soft(verdicts(output), name).toEqual({ run: false, shell: false });
      expect
        .soft(['failed', 'unclear'], `${name}, pasted`)
        .toContain(judged(plan, step, output).state);
    }
  });
});
