import { expect, test } from 'vitest';
import { finding, foundIn, joinWorker, removeWorker } from '@/test/own-steps';

const AWS = { tag: 'v2.26.0', vars: { cloud_provider: 'aws' } };
const found = (steps, cluster) => foundIn('node-name', steps, cluster);

test('a removal finds no Node by an empty name, whoever emptied it', () => {
  expect(found(removeWorker(), AWS)).toMatchObject([finding('block', 'cloud_provider is aws')]);
  expect(found(removeWorker(), { vars: { kube_override_hostname: '' } })).toMatchObject([
    finding('block', 'kube_override_hostname is empty.'),
  ]);
});

test('a name on the host, or a drain and a deletion by hand, is the way out', () => {
  const hostVars = { w3: { kube_override_hostname: 'ip-198-51-100-3.ec2.internal' } };
  expect(found(removeWorker(), { ...AWS, hostVars })).toEqual([]);
  const [drain, deletion] = [{ run: 'kubectl drain w3' }, { run: 'kubectl delete node w3' }];
  expect(found([drain, ...removeWorker(), deletion], AWS)).toEqual([]);
  expect(found([...removeWorker(), deletion], AWS)).toHaveLength(1);
});

test('a new host’s Node gets a name that the plan cannot know', () => {
  expect(found(joinWorker(), AWS)).toMatchObject([{ severity: 'acknowledge', hosts: ['w4'] }]);
});
