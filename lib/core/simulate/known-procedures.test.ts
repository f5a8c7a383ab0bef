// Procedures as people write them by hand. The right ones must not be blocked.
import { expect, test } from 'vitest';
import { blockingRules, CONTROL_PLANES, hosts, planFor, playbook, WORKERS } from '@/test/plans';

const EVEN = '-e ignore_assert_errors=yes';
const CORE = '--limit=etcd,kube_control_plane';
const facts = playbook('playbooks/facts.yml');
const cluster = playbook('cluster.yml');
const refresh = playbook(`upgrade-cluster.yml ${CORE}`);
const FOUR = { controlPlanes: [...CONTROL_PLANES, 'cp4'] };
const SWAPPED = { controlPlanes: ['cp1', 'cp2', 'cp4'] };
const DEAD = '"reset_nodes":false,"allow_ungraceful_removal":true';
const edit = (namespace, name) => ({ run: `kubectl -n ${namespace} edit cm ${name}` });

const RIGHT = {
  'remove a worker': [
    { steps: [playbook('remove-node.yml -e node=w3'), hosts({ workers: ['w1', 'w2'] })] },
  ],
  'remove a worker with kubectl and reset.yml': [
    {
      steps: [
        facts,
        { run: 'kubectl drain w3 --ignore-daemonsets' },
        playbook('reset.yml -l w3'),
        { run: 'kubectl delete node w3' },
        hosts({ workers: ['w1', 'w2'] }),
      ],
    },
  ],
  'remove a dead worker with text flags': [
    {
      unreachable: ['w3'],
      steps: [
        playbook(
          'remove-node.yml -e node=w3 -e reset_nodes=false -e allow_ungraceful_removal=true',
        ),
        hosts({ workers: ['w1', 'w2'] }),
      ],
    },
  ],
  'remove a worker as a dead one without saying that it is down': [
    {
      steps: [
        playbook(`remove-node.yml -e '{"node":"w3",${DEAD}}'`),
        hosts({ workers: ['w1', 'w2'] }),
      ],
    },
  ],
  'rebuild a dead worker with no inventory edit': [
    {
      unreachable: ['w3'],
      steps: [
        playbook(`remove-node.yml -e '{"node":"w3",${DEAD}}'`),
        facts,
        playbook('scale.yml -l w3'),
      ],
    },
  ],
  'add a worker with no limit': [
    { steps: [hosts({ workers: [...WORKERS, 'w4'] }), playbook('scale.yml')] },
  ],
  'add a control plane as the guide does': [
    {
      steps: [
        hosts({ ...FOUR, etcd: CONTROL_PLANES }),
        facts,
        playbook('cluster.yml --limit=kube_control_plane'),
      ],
    },
  ],
  'replace a healthy member': [
    {
      steps: [
        hosts(FOUR),
        playbook(`cluster.yml ${EVEN}`),
        playbook(`upgrade-cluster.yml ${CORE} ${EVEN}`),
        playbook(`remove-node.yml -e node=cp3 ${EVEN}`),
        hosts(SWAPPED),
        cluster,
        refresh,
      ],
    },
  ],
  'replace a dead member': [
    {
      unreachable: ['cp3'],
      steps: [
        playbook(
          `remove-node.yml -e '{"node":"cp3",${DEAD},"etcd_peer_url":"https://192.0.2.13:2380"}'`,
        ),
        hosts(SWAPPED),
        cluster,
        refresh,
      ],
    },
  ],
  'replace a dead member by its ID': [
    {
      unreachable: ['cp3'],
      steps: [
        { run: 'etcdctl.sh member remove 8e9e05c52164694d' },
        { run: 'kubectl delete node cp3' },
        hosts(SWAPPED),
        cluster,
        refresh,
      ],
    },
  ],
  'replace the first control plane': [
    {
      steps: [
        hosts({ controlPlanes: ['cp2', 'cp3', 'cp1'] }),
        cluster,
        playbook('remove-node.yml -e node=cp1'),
        edit('kube-public', 'cluster-info'),
        edit('kube-system', 'kubeadm-config'),
        hosts({ controlPlanes: ['cp2', 'cp3', 'cp4'] }),
        cluster,
        refresh,
      ],
    },
  ],
  'edit the manifests by hand on v2.26': [
    {
      steps: [
        hosts(FOUR),
        playbook(`cluster.yml ${EVEN}`),
        playbook('remove-node.yml -e node=cp3'),
        hosts(SWAPPED),
        cluster,
        {
          run: "sed -i 's/192.0.2.13:2379/192.0.2.14:2379/' /etc/kubernetes/manifests/kube-apiserver.yaml",
        },
        edit('kube-system', 'kubeadm-config'),
      ],
    },
    { tag: 'v2.26.1' },
  ],
};

test.each(Object.entries(RIGHT))('%s is not blocked', (_, [change, layout]) => {
  const plan = planFor(change, layout);
  expect(
    plan.findings.filter(({ severity }) => severity === 'block').map(({ message }) => message),
  ).toEqual([]);
});

test('a member replaced with cluster.yml alone stays in --etcd-servers', () => {
  const steps = [
    hosts(FOUR),
    playbook(`cluster.yml ${EVEN}`),
    playbook(`remove-node.yml -e node=cp3 ${EVEN}`),
    hosts(SWAPPED),
    cluster,
  ];
  expect(blockingRules(planFor({ steps }))).toEqual(['incomplete-removal']);
});

test('a dead worker that is removed and left in the inventory aborts the next run', () => {
  const steps = [playbook(`remove-node.yml -e '{"node":"w3",${DEAD}}'`), cluster];
  expect(blockingRules(planFor({ steps, unreachable: ['w3'] }))).toEqual(['unreachable-host']);
});
