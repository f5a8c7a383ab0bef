import { expect, test } from 'vitest';
import { add, CONTROL_PLANES, findingsOf, hosts, planFor, playbook, replace } from '@/test/plans';

const found = (change) => findingsOf(planFor(change), 'incomplete-change');

test('deleting the step that joins a host is blocked', () => {
  const operations = [add('w4')];
  const steps = ['list:w4', 'facts'].map((id) => ({ generated: id }));
  expect(found({ operations, steps })).toMatchObject([{ severity: 'block', hosts: ['w4'] }]);
});

test('a removed host that stays in the inventory would be installed again', () => {
  const [finding] = found({ steps: [playbook('remove-node.yml -e node=w3')] });
  expect(finding).toMatchObject({
    severity: 'acknowledge',
    message: expect.stringContaining('stays in kube_node'),
  });
});

test('new members that the API servers never hear of are pointed out', () => {
  const steps = [hosts({ etcd: [...CONTROL_PLANES, 'e1', 'e2'] }), playbook('cluster.yml')];
  expect(found({ steps }).map(({ message }) => message)).toContainEqual(
    expect.stringContaining('e1 and e2 are missing from --etcd-servers'),
  );
});

function without(id, operations, cluster) {
  const kept = planFor(operations, cluster).steps.filter((step) => step.id !== id);
  const steps = kept.map((step) => ({ generated: step.id }));
  return findingsOf(planFor({ operations, steps }, cluster), 'incomplete-change');
}

test('a removed control plane that stays listed is blocked', () => {
  const cluster = { controlPlanes: ['cp1', 'cp2'], etcd: ['e1', 'e2', 'e3'] };
  expect(without('unlist:cp1', [replace('cp1', 'cp3')], cluster)).toMatchObject([
    { severity: 'block', hosts: ['cp1'] },
  ]);
});

test('kube-proxy left on one control plane is pointed out', () => {
  const steps = [
    playbook('playbooks/facts.yml'),
    playbook('upgrade-cluster.yml --limit=etcd,kube_control_plane'),
  ];
  expect(found({ steps })[0].message).toContain('the kube-proxy ConfigMap');
});

test('members missing from kubeadm-config are pointed out', () => {
  const operations = [add('e1', ['etcd']), add('e2', ['etcd'])];
  expect(without('upload-config', operations, { tag: 'v2.27.0' })[0].message).toContain(
    'the kubeadm-config ConfigMap',
  );
});

test('a typed step that removes a host which no operation names is pointed out', () => {
  const operations = [add('w4')];
  const steps = [
    ...planFor(operations).steps.map(({ id }) => ({ generated: id })),
    playbook('remove-node.yml -e node=w1'),
  ];
  expect(found({ operations, steps })).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining('no operation asks for') }),
  );
});
