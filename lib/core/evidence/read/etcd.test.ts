import { describe, expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { alarms, etcdTable, health, hexId, memberList, read, status, typed } from '@/test/evidence';
import { CONTROL_PLANES } from '@/test/plans';

const FORMATS = ['json', 'table', 'plain'];
const itemsOf = (text) => read(text).observations.flatMap(({ items }) => items);
const LOG =
  '{"level":"warn","ts":"2026-03-01T03:00:00Z","msg":"retrying of unary invoker failed"}\n';

describe.each(FORMATS)('as %s', (format) => {
  test('members keep every bit of their IDs, and tell unstarted ones and learners', () => {
    const text = memberList(['cp1', 'cp2', 'cp3'], {
      format,
      unstarted: ['cp2'],
      learners: ['cp3'],
    });
    expect(read(text).warnings).toEqual([]);
    expect(read(text).observations).toMatchObject([
      {
        kind: 'etcd-members',
        cluster: 'main',
        items: [
          {
            id: '80c83fb72e3761cf',
            name: 'etcd1',
            peerUrls: ['https://192.0.2.11:2380'],
            clientUrls: ['https://192.0.2.11:2379'],
            learner: false,
          },
          { id: hexId('cp2'), name: '', clientUrls: [] },
          { id: hexId('cp3'), learner: true },
        ],
      },
    ]);
  });

  test('the port tells the events cluster', () => {
    const text = memberList(CONTROL_PLANES, { format, events: true });
    expect(read(text).observations[0].cluster).toBe('events');
  });

  test('health keeps each verdict, and the error that ends it is no warning', () => {
    const { observations, warnings } = read(
      LOG + health(CONTROL_PLANES, { format, down: ['cp3'] }),
    );
    expect(warnings).toEqual([]);
    expect(observations).toHaveLength(1);
    expect(observations[0].items.map(({ healthy }) => healthy)).toEqual([true, true, false]);
    expect(observations[0].items[2].error).toContain('context deadline exceeded');
  });

  test('a member that is unhealthy only for an alarm is alive', () => {
    const error = 'Active Alarm(s): NOSPACE ';
    const [row] = itemsOf(health(['cp1'], { format, down: ['cp1'], error }));
    expect(row).toMatchObject({ healthy: true, error: expect.stringContaining('NOSPACE') });
  });

  test.each(['3.4.23', '3.5.21', '3.6.5'])('status of %s', (version) => {
    const errors = ['memberID:1 alarm:NOSPACE'];
    const rows = itemsOf(status(['cp1', 'cp2'], { format, version, leader: 'cp2', errors }));
    const common = { version, dbBytes: 25_000_000, errors };
    expect(rows).toEqual([
      { ...common, endpoint: 'https://192.0.2.11:2379', id: hexId('cp1'), leader: false },
      { ...common, endpoint: 'https://192.0.2.12:2379', id: hexId('cp2'), leader: true },
    ]);
  });

  test('a member that gives no status is unhealthy', () => {
    const [failed] = itemsOf(status(CONTROL_PLANES, { format, silent: ['cp3'] }));
    expect(failed).toMatchObject({ endpoint: 'https://192.0.2.13:2379', healthy: false });
  });
});

test.each(['json', 'table'])('a %s member list that is cut anywhere is refused', (format) => {
  const text = memberList(CONTROL_PLANES, { format }).trimEnd();
  for (let length = 1; length < text.length; length++) {
    expect(() => read(text.slice(0, length)), `cut at ${length}`).toThrow(/etcdctl|collect/);
  }
});

test('a plain member list that is cut inside its last line is refused', () => {
  const text = memberList(CONTROL_PLANES, { format: 'plain' }).trimEnd();
  const afterId = text.lastIndexOf('\n') + 18;
  for (let length = afterId; length < text.length; length++) {
    expect(() => read(text.slice(0, length)), `cut at ${length}`).toThrow('member list -w json');
  }
});

test('the top of the next table does not close one that was cut', () => {
  const cut = memberList(CONTROL_PLANES, { format: 'table' }).split('\n').slice(0, 5).join('\n');
  expect(() => read(`${cut}\n${health(CONTROL_PLANES, { format: 'table' })}`)).toThrow('cut short');
});

test('a table without its top is refused', () => {
  const rest = memberList(CONTROL_PLANES, { format: 'table' }).split('\n').slice(4).join('\n');
  expect(() => read(rest)).toThrow('lost its headings');
});

test('a long error that the table wraps belongs to its row', () => {
  const text = etcdTable(
    ['ENDPOINT', 'HEALTH', 'TOOK', 'ERROR'],
    [
      ['https://192.0.2.11:2379', false, '5s', 'etcdserver: rpc not supported'],
      ['', '', '', 'for learner'],
    ],
  );
  expect(itemsOf(text)[0].error).toBe('etcdserver: rpc not supported for learner');
});

test('a log line between rows does not split the output', () => {
  const lines = health(CONTROL_PLANES, { format: 'plain' }).split(/(?<=\n)/);
  expect(read(lines.join(LOG)).observations).toHaveLength(1);
});

test('two lists in a row are two observations', () => {
  const text = [CONTROL_PLANES, ['cp1', 'cp2']].map((hosts) =>
    memberList(hosts, { format: 'plain' }),
  );
  expect(read(text.join('')).observations.map(({ items }) => items.length)).toEqual([3, 2]);
});

test('IDs printed with --hex are read, and leading zeros dropped', () => {
  const text =
    '{"header":{"cluster_id":"0cdf818194e3a8c3"},"members":[{"ID":"004015d6d84b047e","name":"a","peerURLs":["https://[2001:db8::1]:2380"]}]}';
  expect(read(text).observations[0]).toMatchObject({
    clusterId: 'cdf818194e3a8c3',
    items: [{ id: '4015d6d84b047e' }],
  });
});

test.each([[CONTROL_PLANES], [['cp1']]])('IDs that jq has rounded are refused: %j', (hosts) => {
  expect(() => read(JSON.stringify(JSON.parse(memberList(hosts))))).toThrow('rounded');
});

describe('alarms', () => {
  const nospace = [{ member: hexId('cp2'), alarm: 'NOSPACE' }];

  test('are read from JSON and from text', () => {
    expect(itemsOf(alarms('cp2'))).toEqual(nospace);
    expect(itemsOf(`memberID:${given.memberId('cp2')} alarm:NOSPACE \n`)).toEqual(nospace);
  });

  test.each([
    ['a header alone', alarms()],
    ['the {} of 3.4 under its command', typed('etcdctl alarm list -w json', '{}\n')],
    ['nothing between two prompts', typed('etcdctl alarm list', 'root@cp1:~# ')],
  ])('%s means none', (_, text) => {
    expect(read(text).observations).toMatchObject([{ kind: 'etcd-alarms', items: [] }]);
  });

  test.each([
    ['no later prompt', typed('etcdctl alarm list', '')],
    ['an error', typed('etcdctl alarm list', 'Error: unknown flag: --all\n$ ')],
    ['unknown text', typed('etcdctl alarm list', 'Killed\n$ ')],
    ['a filter', typed('etcdctl alarm list | grep CORRUPT', '$ ')],
    ['a redirection', typed('etcdctl alarm list > alarms.txt', '$ ')],
    ['the alarms that were disarmed', typed('etcdctl alarm disarm', 'memberID:1 alarm:NOSPACE\n')],
  ])('%s says nothing of them', (_, text) => {
    expect(() => read(text)).toThrow('Nothing here is evidence');
  });
});

test('the health of a loopback endpoint comes with advice', () => {
  const text = '127.0.0.1:2379 is healthy: successfully committed proposal: took = 2ms';
  expect(read(text).warnings[0].cause).toContain('endpoint health --cluster');
});

describe('a look that failed', () => {
  const HEALTH = 'etcdctl endpoint health --cluster';
  const DEADLINE = 'Error: context deadline exceeded';
  const failuresIn = (text) => read(text).observations.flatMap(({ failure }) => failure ?? []);

  test.each([
    ['alone', LOG + DEADLINE, DEADLINE],
    ['after older rows', health() + DEADLINE, DEADLINE],
    ['of the alarms', typed('etcdctl alarm list', `${DEADLINE}\n$ `), DEADLINE],
    ['for any reason', typed(HEALTH, 'Error: open ca.pem: denied'), 'Error: open ca.pem: denied'],
    ['without its row', `${health()}Error: unhealthy cluster`, 'Error: unhealthy cluster'],
    [
      'in the collect script',
      `### quorate collect at ${given.NOW}\n### run: ${HEALTH}\n### exit: 124\n### quorate collect ends`,
      'exit status 124',
    ],
  ])('is kept, %s', (_, text, failure) => {
    expect(failuresIn(text)).toEqual([failure]);
  });

  test.each([
    ['a dead member', health(CONTROL_PLANES, { down: ['cp2'] })],
    ['a grumble of sudo', typed(HEALTH, `sudo: unable to resolve host cp1\n${health()}`)],
    ['another program’s error', health() + typed('helm list', DEADLINE)],
    [
      'etcd’s refusal',
      health() + typed('etcdctl member remove 1', 'Error: etcdserver: member not found'),
    ],
  ])('is not made of %s', (_, text) => {
    expect(failuresIn(text)).toEqual([]);
  });

  test('is of the cluster that was asked', () => {
    const text = typed(`${HEALTH} --endpoints=https://127.0.0.1:2383`, DEADLINE);
    expect(read(text).observations).toMatchObject([{ cluster: 'events', items: [] }]);
  });
});
