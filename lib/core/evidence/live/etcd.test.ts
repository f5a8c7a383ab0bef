import { describe, expect, test } from 'vitest';
import * as given from '@/test/evidence';
import {
  ago,
  alarms,
  checkWith,
  health,
  hexId,
  memberList,
  minutesAgo,
  status,
} from '@/test/evidence';
import { CONTROL_PLANES } from '@/test/plans';

const FIVE = [...CONTROL_PLANES, 'cp4', 'cp5'];
const etcdOf = (outputs, cluster) => checkWith(outputs, cluster).etcd;
const healthOf = (outputs) => etcdOf(outputs).members.map((member) => member.health);
const without = (...down) => health(CONTROL_PLANES, { down });

describe('the headline', () => {
  test.each([
    ['healthy', '3 of 3 healthy: it tolerates 1 failure', [memberList(), health()]],
    ['at-risk', '2 of 3 healthy: one more failure is an outage', [memberList(), without('cp3')]],
    ['lost', '0 of 3 healthy: quorum needs 2 and is lost', [without(...CONTROL_PLANES)]],
    ['alarm', 'the NOSPACE alarm stops writes', [memberList(), health(), alarms('cp1')]],
    ['unknown', 'Health not seen', []],
    ['unknown', 'Health not seen', [memberList()]],
    ['unknown', 'Health not seen', [memberList(), status()]],
    ['unknown', 'the member list has not been seen', [health()]],
    ['unknown', 'the health of cp3 has not been seen', [memberList(), health(['cp1', 'cp2'])]],
  ])('is %s: %s (%#)', (state, headline, outputs) => {
    expect(etcdOf(outputs)).toMatchObject({ state, headline: expect.stringContaining(headline) });
  });

  test('of five with one down still tolerates a failure', () => {
    const outputs = [memberList(FIVE), health(FIVE, { down: ['cp5'] })];
    expect(etcdOf(outputs, { controlPlanes: FIVE }).state).toBe('degraded');
  });

  test('counts an unstarted member as down, and a learner not at all', () => {
    const four = [...CONTROL_PLANES, 'cp4'];
    expect(etcdOf([memberList(four, { unstarted: ['cp4'] }), health()]).headline).toBe(
      '3 of 4 healthy: one more failure is an outage',
    );
    const error = 'etcdserver: rpc not supported for learner';
    const learning = [
      memberList(four, { learners: ['cp4'] }),
      health(four, { down: ['cp4'], error }),
    ];
    expect(etcdOf(learning).headline).toBe('3 of 3 healthy: it tolerates 1 failure');
  });

  test('is marked when it rests on old output', () => {
    expect(etcdOf([memberList(), minutesAgo(59, health())]).stale).toBe(false);
    expect(etcdOf([memberList(), minutesAgo(61, health())]).stale).toBe(true);
  });
});

describe('members match hosts', () => {
  const hostsOf = (outputs, cluster) => etcdOf(outputs, cluster).members.map(({ host }) => host);
  const each = (vars) => ({ hostVars: { cp1: vars, cp2: vars, cp3: vars } });

  test('by peer URL, whatever their names say', () => {
    expect(etcdOf([memberList(['cp3', 'cp1', 'cp2'])]).members).toMatchObject([
      { host: 'cp1', name: 'etcd2', id: hexId('cp1') },
      { host: 'cp2', name: 'etcd3' },
      { host: 'cp3', name: 'etcd1' },
    ]);
  });

  test('by the whole address', () => {
    const text = memberList().replaceAll('192.0.2.13', '192.0.2.130');
    expect(hostsOf([text])).toEqual(['cp1', 'cp2', null]);
  });

  test('by access_ip, and by IPv6 in any spelling', () => {
    const text = memberList().replaceAll('192.0.2.13', '203.0.113.3');
    const behind = { hostVars: { cp3: { access_ip: '203.0.113.3' } } };
    expect(hostsOf([text], behind)).toEqual(CONTROL_PLANES);
    const v6 = memberList(['cp1']).replaceAll('192.0.2.11', '[2001:DB8:0::1]');
    const vars = { ipv4_stack: false, ipv6_stack: true };
    const cluster = { controlPlanes: ['cp1'], vars, hostVars: { cp1: { ip6: '2001:db8::1' } } };
    expect(hostsOf([v6], cluster)).toEqual(['cp1']);
  });

  test('through their Nodes, where the inventory gives no address', () => {
    const cluster = each({ ip: undefined, ansible_host: undefined });
    expect(hostsOf([memberList()], cluster)).toEqual([null, null, null]);
    expect(hostsOf([memberList(), given.nodes()], cluster)).toEqual(CONTROL_PLANES);
  });
});

describe('over time', () => {
  test('the newest health wins, in whatever order it is given', () => {
    const outputs = [health(), minutesAgo(5, without('cp3')), memberList()];
    expect(healthOf(outputs)).toEqual(['healthy', 'healthy', 'healthy']);
  });

  test('a member that a newer output leaves out is no longer known to be healthy', () => {
    const outputs = [memberList(), minutesAgo(5, health()), health(['cp1', 'cp2'])];
    expect(healthOf(outputs)).toEqual(['healthy', 'healthy', 'unknown']);
  });

  test('members may be asked one by one', () => {
    const outputs = [memberList(), ...CONTROL_PLANES.map((host) => health([host]))];
    expect(etcdOf(outputs).state).toBe('healthy');
  });

  test('a rebuilt member does not inherit the health of the old one', () => {
    const rebuilt = memberList().replace(String(given.memberId('cp3')), '77');
    const outputs = [minutesAgo(30, memberList() + health()), rebuilt];
    expect(healthOf(outputs)).toEqual(['healthy', 'healthy', 'unknown']);
  });

  test('a leader that has since gone silent neither leads nor answers', () => {
    const now = status(CONTROL_PLANES, { silent: ['cp1'], leader: null });
    const [cp1] = etcdOf([memberList(), minutesAgo(1, health() + status()), now]).members;
    expect(cp1).toMatchObject({ health: 'unhealthy', leader: false, answers: false });
  });

  test('a dead member that a newer status leaves out no longer answers', () => {
    const now = without('cp1') + status(['cp2', 'cp3'], { leader: null });
    const [cp1] = etcdOf([memberList(), minutesAgo(1, health() + status()), now]).members;
    expect(cp1).toMatchObject({ health: 'unhealthy', leader: false, answers: false });
  });

  test('a newer status with no leader outweighs older health', () => {
    const errors = ['etcdserver: no leader'];
    const now = status(CONTROL_PLANES, { errors, leader: null });
    expect(etcdOf([memberList(), minutesAgo(5, health()), now]).state).toBe('lost');
  });

  test('each fact keeps its own time', () => {
    const outputs = [minutesAgo(3, memberList()), minutesAgo(2, health()), minutesAgo(1, status())];
    expect(etcdOf(outputs).members[0]).toMatchObject({
      ...{ listedAt: ago(3), healthAt: ago(2), statusAt: ago(1) },
      ...{ leader: true, version: '3.5.21', dbBytes: 25_000_000 },
    });
  });
});

describe('alarms', () => {
  const alarmed = health(CONTROL_PLANES, {
    down: CONTROL_PLANES,
    error: 'Active Alarm(s): NOSPACE',
  });

  test('are unknown until asked for, and then name their host', () => {
    expect(etcdOf([memberList(), health()]).alarms).toBeNull();
    expect(etcdOf([memberList(), alarms('cp2')]).alarms).toEqual([
      { alarm: 'NOSPACE', member: 'cp2' },
    ]);
  });

  test('in the health output are no loss of quorum, and a later empty list clears them', () => {
    expect(etcdOf([memberList(), alarmed]).state).toBe('alarm');
    expect(etcdOf([memberList(), minutesAgo(5, alarmed), alarms()]).state).toBe('healthy');
  });
});

test('the events cluster is reported apart', () => {
  const events = { events: true, down: ['cp2'] };
  const report = checkWith(
    [memberList(), health(), memberList(CONTROL_PLANES, events), health(CONTROL_PLANES, events)],
    { vars: { etcd_events_cluster_enabled: true } },
  );
  expect([report.etcd.state, report.live.eventsEtcd.state]).toEqual(['healthy', 'at-risk']);
});
