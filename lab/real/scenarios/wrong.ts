// Procedures that a rule blocks, run all the same.
import { PLAYBOOK } from '../controller';
import { addressOf } from '../machines';
import { hostsFile, STACKED, type Layout } from '../shapes';
import { REPLACE_FIRST, REPLACE_LAST, stacked, type Scenario } from './scenario';

const listing = (layout: Partial<Layout>): object => ({
  hosts: hostsFile({ ...STACKED, ...layout }),
});
const play = (words: string): object => ({ run: `${PLAYBOOK} ${words}` });

const KUBECTL = 'kubectl --kubeconfig=/etc/kubernetes/admin.conf';
const POINT_CLUSTER_INFO_AT_CP2 = [
  `${KUBECTL} -n kube-public get configmap cluster-info -o yaml`,
  `sed 's|${addressOf('cp1')}|${addressOf('cp2')}|'`,
  `${KUBECTL} replace -f -`,
].join(' | ');
const removal = (host: string, more = {}): object =>
  play(`remove-node.yml -e '${JSON.stringify({ node: host, skip_confirmation: true, ...more })}'`);

export const WRONG: Scenario[] = [
  {
    // docs/operations/nodes.md, "Adding/Removal of first kube_control_plane and etcd-master".
    name: 'wrong-documented-first',
    shape: 'stacked',
    change: {
      steps: [
        listing(stacked('cp2', 'cp3', 'cp1')),
        play('cluster.yml'),
        removal('cp1'),
        { run: POINT_CLUSTER_INFO_AT_CP2, on: 'cp2' },
        listing(stacked('cp2', 'cp3', 'cp4')),
        play('cluster.yml --limit=kube_control_plane'),
      ],
    },
    after: REPLACE_FIRST.after,
    wrong: {
      rule: 'incomplete-removal',
      outcome:
        'kubeadm join failed. The old address stayed in kubeadm-config, --etcd-servers and the worker’s proxy',
      shows: [
        /fatal: \[cp4\].*kubeadm", "join"/,
        /the ConfigMap kubeadm-config/,
        /kube-apiserver\.yaml on cp2/,
        /nginx\.conf on w1/,
      ],
    },
  },
  {
    name: 'wrong-scale-for-control-plane',
    shape: 'stacked',
    change: {
      steps: [
        listing({ controlPlanes: ['cp1', 'cp2', 'cp3', 'cp4'] }),
        play('playbooks/facts.yml'),
        play('scale.yml --limit=cp4'),
        {
          run: `${KUBECTL} get nodes`,
          on: 'cp1',
          expect: { type: 'nodes', ready: ['cp4'], absent: [] },
        },
      ],
    },
    after: { controlPlanes: ['cp1', 'cp2', 'cp3', 'cp4'] },
    wrong: {
      rule: 'wrong-playbook',
      outcome: 'scale.yml failed on the new host, which never joined',
      shows: [/fatal: \[cp4\].*upload-certs/, /cp4: .*6443/],
    },
  },
  {
    name: 'wrong-even-count',
    shape: 'stacked',
    change: {
      steps: [
        listing(stacked('cp1', 'cp2', 'cp3', 'cp4')),
        play('cluster.yml'),
        removal('cp3'),
        listing(REPLACE_LAST.after),
        play('cluster.yml'),
      ],
    },
    after: REPLACE_LAST.after,
    wrong: {
      rule: 'kubespray-assert',
      outcome: 'cluster.yml stopped at its assert of an odd etcd count',
      shows: [/is not divisibleby 2/],
    },
  },
  {
    name: 'wrong-remove-first-in-place',
    shape: 'stacked',
    change: { steps: [removal('cp1'), listing(REPLACE_FIRST.after), play('cluster.yml')] },
    after: REPLACE_FIRST.after,
    wrong: {
      rule: 'removal-target',
      outcome: 'The host was wiped, and then the deletion of its Node failed',
      shows: [/fatal: \[cp1\].*kubectl.* delete node cp1/],
    },
  },
];
