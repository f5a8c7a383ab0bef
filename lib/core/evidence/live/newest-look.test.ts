import { describe, expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { alarms, checkWith, health, memberList, minutesAgo, status } from '@/test/evidence';
import { CONTROL_PLANES, replace } from '@/test/plans';

const FIVE = [...CONTROL_PLANES, 'cp4', 'cp5'];
const EARLIER = minutesAgo(10, memberList() + health());
const DEADLINE = 'Error: context deadline exceeded\n';
const LOOPBACK = '127.0.0.1:2379 is unhealthy: failed to commit proposal: no leader\n';
const etcdOf = (outputs, cluster) => checkWith(outputs, cluster).etcd;
const healthOf = (outputs, cluster) => etcdOf(outputs, cluster).members.map((one) => one.health);

describe('older health is cancelled', () => {
  const leaderless = status(['cp9'], { errors: ['etcdserver: no leader'] });

  test.each([
    ['a deadline', DEADLINE],
    ['a refusal', 'Error: dial tcp 127.0.0.1:2379: connect: connection refused'],
    ['an unhealthy loopback endpoint', `${LOOPBACK}Error: unhealthy cluster`],
    ['that row under healthy ones', health(CONTROL_PLANES, { format: 'plain' }) + LOOPBACK],
    ['a silent one', 'Failed to get the status of endpoint 127.0.0.1:2379 (deadline exceeded)'],
    ['a leaderless one', leaderless.replace('192.0.2.19', '127.0.0.1')],
  ])('by %s, which is a finding, until all are seen again', (_, look) => {
    const failed = [EARLIER, minutesAgo(5, look)];
    const report = checkWith(failed);
    expect(report.etcd).toMatchObject({ state: 'unknown', healthy: 0, toleratedNow: null });
    expect(report.etcd.headline).toMatch(/^Health not known: the newest look failed/);
    expect(given.saidBy('etcd-health', report)).toEqual([expect.stringMatching(/^ack.*failed/)]);

    expect(healthOf([...failed, health(['cp2'])])).toEqual(['unknown', 'healthy', 'unknown']);
    expect(checkWith([...failed, health()])).toMatchObject({
      findings: [],
      etcd: { state: 'healthy' },
    });
  });

  test('by a healthy loopback endpoint, which is no finding', () => {
    const report = checkWith([EARLIER, '127.0.0.1:2379 is healthy: took = 2ms']);
    expect(report).toMatchObject({ findings: [], etcd: { state: 'unknown' } });
  });

  test('but a dead member stays dead, and an older failure cancels nothing', () => {
    const dead = minutesAgo(5, memberList() + health(CONTROL_PLANES, { down: ['cp2'] }));
    expect(healthOf([dead, DEADLINE])).toEqual(['unknown', 'unhealthy', 'unknown']);
    expect(etcdOf([EARLIER, minutesAgo(20, DEADLINE)]).state).toBe('healthy');
  });

  test('and a plan no longer rests on it', () => {
    const plan = given.planWith([replace('cp3', 'cp4')], [EARLIER, DEADLINE]);
    expect(given.saidBy('evidence-missing', plan)[0]).toContain('cp1, cp2 and cp3 are healthy');
    expect(plan.assumptions.join()).not.toContain('etcd is healthy');
  });
});

describe('rows that the member list lacks', () => {
  const twoMore = minutesAgo(5, health(FIVE, { down: ['cp4', 'cp5'] }));

  test.each([
    ['unhealthy', [twoMore]],
    ['healthy', [health(FIVE)]],
    ['of a status', [status(FIVE)]],
    ['and then a look at one member', [twoMore, health(['cp1'])]],
  ])('%s leave the health unknown', (_, outputs) => {
    const { etcd, live } = checkWith([EARLIER, ...outputs]);
    expect(etcd).toMatchObject({ state: 'unknown', toleratedNow: null });
    expect(etcd.headline).not.toContain('3 of 3');
    expect(live.drift.map(({ subject }) => subject)).toEqual(['192.0.2.14', '192.0.2.15']);
  });

  test('are settled by a newer list, with or without them', () => {
    expect(etcdOf([twoMore, memberList(FIVE)]).headline).toMatch(/^3 of 5 healthy/);
    expect(etcdOf([EARLIER, twoMore, memberList()]).state).toBe('healthy');
  });
});

test.each([
  [0, [health(CONTROL_PLANES, { down: ['cp2'] })]],
  [0, [health(['cp2'], { down: ['cp2'] })]],
  [1, [health()]],
  [null, [health(['cp1', 'cp2'])]],
  [null, [memberList()]],
])('%s failures are tolerated now (%#)', (tolerated, outputs) => {
  expect(etcdOf(outputs).toleratedNow).toBe(tolerated);
});

describe('an old member list', () => {
  const old = minutesAgo(600, memberList());

  test('is renewed by health of exactly its members, for plans too', () => {
    expect(etcdOf([old, health()])).toMatchObject({ state: 'healthy', stale: false });
    const plan = given.planWith([replace('cp3', 'cp4')], [old, health()]);
    expect(given.outcomeOf(plan, 'evidence-stale')).toBe('passed');
  });

  test.each([
    ['fewer', [health(['cp1', 'cp2'])]],
    ['more', [health(FIVE)]],
    ['one at a time', CONTROL_PLANES.map((host) => health([host]))],
    ['a rebuilt one', [health(), status().replaceAll(String(given.memberId('cp3')), '77')]],
  ])('is not renewed by %s', (_, outputs) => {
    expect(etcdOf([old, ...outputs]).stale).toBe(true);
  });
});

describe('host names', () => {
  const named = (text, pattern) => text.replace(/192\.0\.2\.1(\d)/g, pattern);
  const cp2Down = health(CONTROL_PLANES, { down: ['cp2'] });
  const SEEN = ['healthy', 'unhealthy', 'healthy'];
  const inProd = {
    hostVars: Object.fromEntries(
      CONTROL_PLANES.map((host) => [host, { ansible_host: `${host}.prod.example.com` }]),
    ),
  };

  test.each(['cp$1', 'CP$1', 'cp$1.prod.example.com', 'Cp$1.Prod.Example.com.'])(
    '%s matches its host, in endpoints and in peer URLs',
    (pattern) => {
      for (const cluster of [{}, inProd]) {
        expect(healthOf([named(cp2Down, pattern)], cluster)).toEqual(SEEN);
        expect(healthOf([memberList(), named(cp2Down, pattern)], cluster)).toEqual(SEEN);
        expect(etcdOf([named(memberList(), pattern), cp2Down], cluster).members).toMatchObject(
          CONTROL_PLANES.map((host, index) => ({ host, health: SEEN[index] })),
        );
      }
    },
  );

  test('of another domain do not', () => {
    const staging = named(health(), 'cp$1.staging.example.com');
    expect(etcdOf([memberList(), staging], inProd).healthy).toBe(0);
  });
});

describe('an alarm', () => {
  const errors = [`memberID:${given.memberId('cp2')} alarm:NOSPACE`];
  const byStatus = minutesAgo(5, status(['cp2'], { errors }));
  const byList = minutesAgo(5, alarms('cp2'));
  const byHealth = minutesAgo(
    5,
    health(['cp2'], { down: ['cp2'], error: 'Active Alarm(s): NOSPACE' }),
  );
  const stateWith = (...outputs) => etcdOf([EARLIER, ...outputs]).state;

  test.each([
    ['status', byStatus],
    ['list', byList],
    ['health', byHealth],
  ])('from a %s goes only with a look at its member, or a list', (_, raised) => {
    expect(stateWith(raised, status(['cp1']), health(['cp3']))).toBe('alarm');
    expect(stateWith(raised, DEADLINE)).toBe('alarm');
    expect(stateWith(raised, health(['cp2'], { down: ['cp2'] }))).toBe('alarm');
    expect(stateWith(raised, status(['cp2']))).toBe('healthy');
    expect(stateWith(raised, alarms())).toBe('healthy');
  });

  test('names its member, and outlasts health that may not have asked for it', () => {
    expect(etcdOf([EARLIER, byStatus, health()]).alarms).toEqual([
      { alarm: 'NOSPACE', member: 'cp2' },
    ]);
  });
});
