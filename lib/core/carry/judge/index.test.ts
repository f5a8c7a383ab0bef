import { describe, expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { health, memberList, nodeObjects, nodeTable, typed } from '@/test/evidence';
import { addressOf, CONTROL_PLANES } from '@/test/plans';
import { judgeCheck } from './index';

const END = 'end of output\n';
const table = { format: 'table' };
const members = CONTROL_PLANES.map((host) => ({ host, address: addressOf(host) }));

/** Each case is a name, the output, the outcome, and perhaps what is known of the run. */
function judges(expectation, cases) {
  test.each(cases)('%s', (_, output, outcome, run = undefined) => {
    expect(judgeCheck(expectation, output, run).outcome).toBe(outcome);
  });
}

describe('etcd-members', () => {
  const expectation = { type: 'etcd-members', members };
  const list = (hosts, more) => memberList(hosts, { ...table, ...more });
  const plain = memberList(CONTROL_PLANES, { format: 'plain' });
  judges(expectation, [
    ['exactly these', list(['cp3', 'cp1', 'cp2']), 'pass'],
    ['as JSON', memberList(), 'pass'],
    ['one left over', list([...CONTROL_PLANES, 'cp4']), 'fail'],
    ['one missing', list(['cp1', 'cp2']), 'fail'],
    ['one unstarted', list(CONTROL_PLANES, { unstarted: ['cp3'] }), 'fail'],
    ['one a learner', list(CONTROL_PLANES, { learners: ['cp3'] }), 'fail'],
    ['a second try that is right', list(['cp1']) + list(CONTROL_PLANES), 'pass'],
    ['a second try that failed', `${list(CONTROL_PLANES)}Error: timed out`, 'cannot-tell'],
    ['plain text, which shows no end', plain, 'cannot-tell'],
    ['plain text with its exit status', plain, 'pass', { exitCode: 0 }],
    [
      'the main cluster’s, for the events one',
      list(CONTROL_PLANES),
      'cannot-tell',
      { command: 'etcdctl --endpoints=https://127.0.0.1:2383 member list' },
    ],
  ]);

  test('a list whose unwanted last member is cut off never passes', () => {
    const text = list([...CONTROL_PLANES, 'cp4']);
    for (let length = 0; length < text.length; length++) {
      expect(judgeCheck(expectation, text.slice(0, length)).outcome).not.toBe('pass');
    }
  });

  test('the difference names both sides', () => {
    expect(judgeCheck(expectation, list(['cp1', 'cp2', 'cp4'])).differences).toEqual([
      { subject: 'cp3 (192.0.2.13)', expected: 'a started voter', found: 'no such member' },
      {
        subject: `${given.hexId('cp4')} (https://192.0.2.14:2380)`,
        expected: 'no such member',
        found: 'a started voter',
      },
    ]);
  });

  test('a host with no address can be counted, but not passed', () => {
    const vague = {
      ...expectation,
      members: [...members.slice(1), { host: 'cp1', address: null }],
    };
    expect(judgeCheck(vague, list(CONTROL_PLANES))).toMatchObject({
      outcome: 'cannot-tell',
      needsReading: true,
    });
    expect(judgeCheck(vague, list(['cp2', 'cp3'])).outcome).toBe('fail');
  });
});

describe('etcd-health', () => {
  const rows = (hosts, more) => health(hosts, { ...table, ...more });
  const four = [...CONTROL_PLANES, 'cp4'];
  judges({ type: 'etcd-health', members, down: [{ host: 'cp4', address: addressOf('cp4') }] }, [
    ['all healthy', rows(CONTROL_PLANES), 'pass'],
    ['one unhealthy', rows(CONTROL_PLANES, { down: ['cp2'] }), 'fail'],
    ['one left out, with exit 0', rows(['cp1', 'cp2']), 'fail', { exitCode: 0 }],
    [
      'an alarm',
      rows(CONTROL_PLANES, { down: ['cp1'], error: 'Active Alarm(s): NOSPACE' }),
      'fail',
    ],
    ['another member is known to be down', rows(four, { down: ['cp4'] }), 'pass', { exitCode: 1 }],
    ['one more is down', rows([...four, 'cp5'], { down: ['cp4', 'cp5'] }), 'fail', { exitCode: 1 }],
    ['an earlier try was healthy', rows(CONTROL_PLANES) + rows(['cp1', 'cp2']), 'fail'],
    [
      'a later try failed',
      `${rows(CONTROL_PLANES)}Error: context deadline exceeded`,
      'cannot-tell',
    ],
    ['a member list', memberList(CONTROL_PLANES, table), 'cannot-tell'],
  ]);
});

describe('nodes', () => {
  const list = (hosts, odd) => nodeTable(nodeObjects(odd, hosts), { wide: true });
  const both = list(['cp1', 'w4']);
  judges({ type: 'nodes', ready: ['w4'], absent: [] }, [
    ['Ready', list(['w4']), 'pass'],
    ['NotReady', list(['w4'], { w4: { ready: 'False' } }), 'fail'],
    ['only a longer name', list(['w40']), 'fail'],
    ['not found', 'Error from server (NotFound): nodes "w4" not found', 'fail', { exitCode: 1 }],
  ]);
  judges({ type: 'nodes', ready: ['cp1', 'w4'], absent: ['w3'] }, [
    ['gone', both + END, 'pass'],
    [
      'gone, between prompts',
      typed('kubectl get nodes -o wide &&\n> echo end of output', `${both}${END}$ `),
      'pass',
    ],
    ['gone, as JSON', given.nodes({}, ['cp1', 'w4']), 'pass'],
    ['still listed', list(['cp1', 'w3', 'w4']), 'fail'],
    ['the end is missing', both, 'cannot-tell'],
    ['the end is missing, with a Node in it', list(['cp1']), 'cannot-tell'],
    ['the top is missing', both.replace(/.*\n/, '') + END, 'cannot-tell'],
    ['filtered', typed('kubectl get nodes | grep -v w3', both + END), 'cannot-tell'],
  ]);
});

describe('text', () => {
  const flag = '--etcd-servers=https://192.0.2.11:2379\n';
  judges({ type: 'text', includes: ['192.0.2.11:2379', 'ok'], excludes: ['192.0.2.1:2379'] }, [
    ['all there', `${flag}ok\n${END}`, 'pass'],
    ['ok has no line end', `${flag}ok${END}`, 'pass'],
    ['the old address', `${flag}https://192.0.2.1:2379\nok\n${END}`, 'fail'],
    ['a word is missing', flag + END, 'fail'],
    ['the end is missing', `${flag}ok\n`, 'cannot-tell'],
    ['an error that holds the word', `${flag}Error from server: [+]ping ok`, 'cannot-tell'],
    ['a failure', `${flag}ok\n${END}`, 'cannot-tell', { exitCode: 1 }],
  ]);
  judges({ type: 'text', includes: ['v1.34.3', 'ok'], excludes: [] }, [
    ['ok runs into the prompt', 'Server Version: v1.34.3\nokroot@cp1:~# ', 'pass'],
    ['a prompt that begins with ok', 'oke@cp1:~$ k\nServer Version: v1.34.3\noke@cp1:~$ ', 'fail'],
    ['a longer version', 'Server Version: v1.34.30\nok', 'fail'],
    ['only the client’s version', 'Client Version: v1.34.3\nServer Version: v1.33.7\nok', 'fail'],
    ['the words are only in the command', typed('echo v1.34.3 ok', 'no'), 'fail'],
  ]);
});

describe('last-line', () => {
  judges({ type: 'last-line', line: 'all fit' }, [
    ['it is there', 'w4 | CHANGED | rc=0 >>\nShared connection to w4 closed.\nall fit\n', 'pass'],
    ['a host failed', 'w4 | FAILED | rc=1 >>\nnon-zero return code\n', 'fail'],
    ['a host is unreachable', 'w4 | UNREACHABLE! => {\n}\n', 'fail'],
    ['Ansible found no host', '[WARNING]: No hosts matched, nothing to do\nall fit\n', 'fail'],
    ['it is cut off', 'w4 | CHANGED | rc=0 >>\n', 'cannot-tell'],
  ]);
});

describe('empty', () => {
  judges({ type: 'empty' }, [
    ['only the end', END, 'pass'],
    ['nothing, with exit 0', '', 'pass', { exitCode: 0 }],
    ['an alarm', `memberID:1 alarm:NOSPACE\n${END}`, 'fail'],
  ]);
});

describe('ansible-version', () => {
  const core = (version) => `ansible [core ${version}]\n  config file = None\n`;
  judges({ type: 'ansible-version', from: '2.17.3', below: '2.18.0' }, [
    ['the lowest', core('2.17.3'), 'pass'],
    ['a two-digit patch', core('2.17.14'), 'pass'],
    ['too old', core('2.17.2'), 'fail'],
    ['too new', core('2.18.0'), 'fail'],
    ['from before ansible-core', 'ansible 2.9.27\n', 'fail'],
  ]);
});

test('a result never quotes a secret', () => {
  const result = judgeCheck({ type: 'empty' }, 'ansible_password=hunter2');
  expect(result.outcome).toBe('fail');
  expect(JSON.stringify(result)).not.toContain('hunter2');
});

test('an author’s own check is left to a person', () => {
  expect(judgeCheck({ type: 'read-by-person' }, 'ok', { exitCode: 0 }).outcome).toBe('cannot-tell');
});
