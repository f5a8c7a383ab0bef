import { describe, expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { checkWith, health, HEALTHY, memberList, minutesAgo, nodes, status } from '@/test/evidence';
import { CONTROL_PLANES } from '@/test/plans';
import { liveReportSchema } from '../../model';

const rowOf = (outputs, host) => checkWith(outputs).live.machines.find((row) => row.host === host);

test('a healthy cluster has no finding, drift or incident', () => {
  const report = checkWith([...HEALTHY, status()]);
  expect(report).toMatchObject({ findings: [], live: { drift: [], incident: null } });
  expect(liveReportSchema.parse(report.live)).toEqual(report.live);
});

describe('machines', () => {
  test('are missing only where a whole list lacks them', () => {
    const lacking = nodes({}, ['cp1', 'cp2', 'cp3', 'w1', 'w2']);
    expect(rowOf([], 'w3')).toMatchObject({ node: 'unseen', member: 'not-expected' });
    expect(rowOf([lacking], 'w3').node).toBe('missing');
    expect(rowOf([given.typed('kubectl get nodes -l a=b', lacking)], 'w3').node).toBe('unseen');
    expect(rowOf([nodes({}, CONTROL_PLANES)], 'w3').node).toBe('unseen');
    expect(rowOf([memberList(['cp1', 'cp2'])], 'cp3').member).toBe('missing');
  });

  test('take their state from a newer table, and keep the addresses of older JSON', () => {
    const table = given.nodeTable(given.nodeObjects({ w1: { ready: 'False' } }));
    expect(rowOf([minutesAgo(9, nodes()), table], 'w1').node).toMatchObject({
      state: 'not-ready',
      addresses: ['198.51.100.1'],
      at: given.NOW,
    });
  });

  test('that only the cluster knows come last, Node and member in one row', () => {
    const outputs = [
      memberList([...CONTROL_PLANES, 'cp9']),
      nodes({}, [...given.ALL_HOSTS, 'cp9']),
    ];
    expect(checkWith(outputs).live.machines.slice(6)).toMatchObject([
      { host: null, address: '192.0.2.19', node: { name: 'cp9' }, member: { name: 'etcd4' } },
    ]);
  });
});

test('versions are counted', () => {
  const outputs = [nodes({ w1: { version: 'v1.33.7' } }), 'Server Version: v1.34.3'];
  expect(checkWith(outputs).live.versions).toEqual({
    inventory: '1.34.3',
    apiServer: '1.34.3',
    kubelets: [
      { version: '1.34.3', nodes: 5 },
      { version: '1.33.7', nodes: 1 },
    ],
  });
});

describe('with a dead member', () => {
  const incidentOf = (...outputs) => checkWith([memberList(), ...outputs]).live.incident;
  const cp1Down = health(CONTROL_PLANES, { down: ['cp1'] });

  test('three answers come first: quorum, what not to do, and the next command', () => {
    expect(incidentOf(cp1Down)).toMatchObject({
      dead: ['cp1'],
      hasQuorum: true,
      quorum: 'Yes. 2 of 3 healthy. Writes work. One more failure is an outage.',
      doNot: ['Do not restart cp2 or cp3.', expect.stringContaining('cluster.yml')],
      next: { on: 'cp2', command: expect.stringMatching(/etcdctl.sh snapshot save/) },
      afterwards: expect.arrayContaining([expect.stringContaining('You may stop here')]),
    });
  });

  test('a Ready Node shows that only the process is dead', () => {
    expect(incidentOf(cp1Down, nodes()).afterwards[0]).toContain('only etcd has failed');
  });

  test('quorum is not claimed while a survivor is unseen', () => {
    expect(incidentOf(health(['cp1', 'cp2'], { down: ['cp1'] })).hasQuorum).toBeNull();
  });

  test('without quorum, a member that gives its status is alive, and is recovered from', () => {
    const incident = incidentOf(
      health(CONTROL_PLANES, { down: CONTROL_PLANES }),
      status(CONTROL_PLANES, { silent: ['cp1', 'cp3'], leader: null }),
    );
    expect(incident).toMatchObject({ dead: ['cp1', 'cp3'], hasQuorum: false, next: { on: 'cp1' } });
    expect(incident.quorum).toContain('cp2 still answers');
    expect(incident.change).toMatchObject({ unreachable: ['cp1', 'cp3'] });
    expect(incident.change.operations[0]).toEqual({ recover: { from: 'cp2' } });
  });
});

test('without a member list, names are marked as guessed, also in the advice', () => {
  const { etcd, live } = checkWith([health(undefined, { down: ['cp2', 'cp3'] })]);
  expect(etcd.members.map(({ nameGuessed }) => nameGuessed)).toEqual([true, true, true]);
  expect(live.incident.afterwards.at(-1)).toMatch(/names are guessed.*\/etc\/etcd\.env/);
  expect(checkWith([memberList()]).etcd.members[0].nameGuessed).toBeUndefined();
});
