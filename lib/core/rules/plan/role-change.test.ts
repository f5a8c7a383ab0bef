import { expect, test } from 'vitest';
import { finding, foundIn } from '@/test/own-steps';
import { CONTROL_PLANES, hosts, playbook, WORKERS } from '@/test/plans';

const RUN = playbook('cluster.yml');

test('workers in service that are listed in etcd must be removed first', () => {
  const steps = [hosts({ etcd: [...CONTROL_PLANES, 'w2', 'w3'] }), RUN];
  expect(foundIn('role-change', steps)).toMatchObject([finding('acknowledge', 'w2 and w3')]);
});

test('a control plane that is kept as a worker keeps its API server', () => {
  const layout = {
    controlPlanes: ['cp1', 'cp2'],
    etcd: CONTROL_PLANES,
    workers: [...WORKERS, 'cp3'],
  };
  expect(foundIn('role-change', [hosts(layout), RUN])).toMatchObject([finding('block', 'cp3')]);
});

test('a worker in service is never joined as a control plane, and a removed one is', () => {
  const promoted = hosts({ controlPlanes: [...CONTROL_PLANES, 'w3'], etcd: CONTROL_PLANES });
  expect(foundIn('wrong-playbook', [promoted, RUN])).toMatchObject([
    finding('block', 'passes over a host that has a kubelet'),
  ]);
  const removal = playbook('remove-node.yml -e node=w3');
  expect(foundIn('wrong-playbook', [removal, promoted, RUN])).toEqual([]);
});
