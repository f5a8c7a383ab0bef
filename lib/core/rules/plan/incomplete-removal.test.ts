import { expect, test } from 'vitest';
import { blockingRules, findingsOf, hosts, planFor, playbook, replace } from '@/test/plans';

const messages = (change, cluster) =>
  findingsOf(planFor(change, cluster), 'incomplete-removal').map(({ message }) => message);

function without(pattern, operations, cluster) {
  const kept = planFor(operations, cluster).steps.filter(({ id }) => !pattern.test(id));
  return messages({ operations, steps: kept.map(({ id }) => ({ generated: id })) }, cluster);
}

test('kubectl delete node leaves the etcd member', () => {
  const steps = [
    { run: 'kubectl delete node cp3' },
    hosts({ controlPlanes: ['cp1', 'cp2', 'cp4'] }),
    playbook('cluster.yml'),
  ];
  expect(messages({ steps })).toContainEqual(
    expect.stringContaining('cp3 leaves but stays an etcd member'),
  );
});

test('dropping a host from the inventory leaves its Node', () => {
  expect(messages({ steps: [hosts({ workers: ['w1', 'w2'] })] })).toEqual([
    'w3 leaves but stays a Node in the cluster.',
  ]);
});

test.each([
  [/^etcd-servers/, 'cp3', {}, '--etcd-servers on cp1, cp2 and cp4'],
  [/^reconcile/, 'cp3', {}, '/etc/etcd.env on cp1, cp2 and cp4'],
  [/^write-proxies/, 'cp3', {}, 'the local API proxy on w1, w2 and w3'],
  [/^reload-proxies/, 'cp3', {}, 'the local API proxy on w1, w2 and w3'],
  [/^restart-kube-proxy/, 'cp1', { loadbalancer_apiserver_localhost: false }, 'kube-proxy'],
  [/^repoint:cluster-info/, 'cp1', {}, 'the cluster-info ConfigMap'],
  [/^remove-member:events/, 'cp3', { etcd_events_cluster_enabled: true }, 'events etcd cluster'],
  [
    /^repoint:kubelet/,
    'cp1',
    { loadbalancer_apiserver_localhost: false },
    'kubelet.conf on w1, w2 and w3',
  ],
])('without the step %s, replacing %s leaves something behind', (step, host, vars, leftover) => {
  expect(messages([replace(host, 'cp4')], { vars })).toEqual([]);
  expect(without(step, [replace(host, 'cp4')], { vars })).toContainEqual(
    expect.stringContaining(leftover),
  );
});

test('removing the only member that the API servers know cuts them off', () => {
  const cluster = { controlPlanes: ['cp1'], etcd: ['e1'] };
  expect(without(/^etcd-servers:cp1$/, [replace('e1', 'e2')], cluster)).toContainEqual(
    expect.stringContaining('cuts it off from etcd'),
  );
});

test('on v2.31 admin.conf names the first control plane, alive or dead', () => {
  const operations = [replace('cp1', 'cp4')];
  const cutOff = expect.stringContaining('leaves no running host in admin.conf on cp2');
  const cluster = { tag: 'v2.31.0' };
  expect(messages(operations, cluster)).toEqual([]);
  expect(without(/^repoint:admin/, operations, cluster)).toContainEqual(cutOff);

  const dead = { operations, unreachable: ['cp1'] };
  const kept = planFor(dead, cluster).steps.filter(({ id }) => !id.startsWith('repoint:admin'));
  const steps = kept.map(({ id }) => ({ generated: id }));
  expect(messages({ ...dead, steps }, cluster)).toContainEqual(cutOff);
});

test('up to v2.29.1 Cilium must be rendered again between the repoint and the removal', () => {
  const operations = [replace('cp1', 'cp4')];
  const cluster = { tag: 'v2.29.1', vars: { kube_network_plugin: 'cilium' } };
  const ids = planFor(operations, cluster).steps.map(({ id }) => id);
  const repoint = 'repoint:cluster-info:cp1';
  const late = ids.filter((id) => id !== repoint);
  late.splice(late.indexOf('drain:cp1'), 0, repoint);
  expect(messages(operations, cluster)).toEqual([]);
  expect(
    messages({ operations, steps: late.map((id) => ({ generated: id })) }, cluster),
  ).toContainEqual(expect.stringContaining('leaves no running host in Cilium’s agents'));
});

test('a host that is reinstalled while still an events member is told as that', () => {
  const steps = [
    playbook('remove-node.yml -e node=cp3'),
    { manual: 'Reinstall cp3' },
    playbook('cluster.yml'),
  ];
  const plan = planFor({ steps }, { vars: { etcd_events_cluster_enabled: true } });
  expect(blockingRules(plan)).toEqual(['incomplete-removal']);
  expect(findingsOf(plan, 'incomplete-removal')[0].message).toContain('events etcd cluster');
});

test('on v2.31 a member that is not found is skipped silently, and that is caught', () => {
  const steps = [
    playbook(`remove-node.yml -e '{"node":"cp3","etcd_peer_url":"https://192.0.2.99:2380"}'`),
  ];
  expect(messages({ steps }, { tag: 'v2.31.0' })[0]).toContain(
    'it looks for https://192.0.2.99:2380',
  );
});

test('an edit that cannot be followed is unknown, not a leftover', () => {
  const operations = [replace('cp1', 'cp4')];
  const steps = planFor(operations).steps.map(({ id }) =>
    id.startsWith('repoint:cluster-info')
      ? { run: 'kubectl -n kube-public edit cm cluster-info' }
      : { generated: id },
  );
  const plan = planFor({ operations, steps });
  expect(blockingRules(plan)).toEqual([]);
  expect(findingsOf(plan, 'unknown-command')).toHaveLength(1);
});

test('an edit that writes an address of no host is blocked at that step', () => {
  const run = "sed -i 's/192.0.2.13/192.0.2.99/' /etc/kubernetes/manifests/kube-apiserver.yaml";
  expect(messages({ steps: [{ run }] })[0]).toContain(
    'Step 1 writes 192.0.2.99 into --etcd-servers',
  );
});
