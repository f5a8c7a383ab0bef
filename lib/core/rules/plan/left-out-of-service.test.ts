import { expect, test } from 'vitest';
import { finding, foundIn, removeWorker } from '@/test/own-steps';

const leftBy = (...steps) =>
  foundIn(
    'left-out-of-service',
    steps.map((step) => (typeof step === 'string' ? { run: step } : step)),
  );

test.each([
  'kubectl drain w1 w2 w3',
  'kubectl cordon node/w1 node/w2 node/w3',
  'for h in w1 w2 w3; do kubectl drain $h --ignore-daemonsets; done',
])('%s, never undone, is blocked', (run) => {
  expect(leftBy(run)).toMatchObject([finding('block', 'No worker is left')]);
});

test('the Nodes that stay cordoned are named', () => {
  expect(leftBy('kubectl drain cp1 w1 w2', 'kubectl uncordon w1')).toMatchObject([
    { severity: 'acknowledge', hosts: ['cp1', 'w2'] },
  ]);
});

test.each([
  { run: 'systemctl stop etcd', on: 'cp2' },
  { run: 'ssh cp2 sudo systemctl stop etcd.service' },
  { run: 'ansible cp2 -i inventory/prod/hosts.ini -b -a "systemctl stop etcd"' },
])('$run, never undone, needs acknowledging', (step) => {
  expect(leftBy(step)).toMatchObject([finding('acknowledge', 'etcd on cp2 is left stopped')]);
});

test('what is undone or removed is not left', () => {
  expect(leftBy('kubectl drain w1', 'kubectl uncordon w1')).toEqual([]);
  expect(leftBy('kubectl drain w3', ...removeWorker())).toEqual([]);
  expect(leftBy('ssh cp2 systemctl stop etcd', 'ssh cp2 systemctl start etcd')).toEqual([]);
});

test('an uncordon that only pretends undoes nothing', () => {
  expect(leftBy('kubectl drain w1', 'kubectl uncordon w1 --dry-run=client')).toHaveLength(1);
});
