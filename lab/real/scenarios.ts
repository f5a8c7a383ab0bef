// Every change that the lab runs. `after` is what was asked for, written here for the observer.
import { PLAYBOOK } from './controller';
import { addressOf } from './machines';
import { hostsFile, SHAPES, STACKED, type Layout } from './shapes';

export interface Scenario {
  name: string;
  shape: string;
  /** The scenario whose end this one starts from, if not the shape as installed. */
  follows?: string;
  change: { operations?: object[]; steps?: object[]; unreachable?: string[]; state?: object };
  after: Partial<Layout>;
  /** A blocked plan cannot be bundled, so its steps are carried by hand. */
  carrier?: 'runner' | 'run.sh' | 'dashboard' | 'hand';
  /** With plain Ansible, as an ordinary user with sudo. */
  throughBastion?: true;
  /** The runner and its Ansible are killed when this text is printed, and then resumed. */
  killAt?: string;
  /** The killed run is abandoned instead. What is recorded is its follow-up, with these operations. */
  followUp?: object[];
  /** A wrong procedure: the rule that blocks it, and what its run must show. */
  wrong?: { rule: string; outcome: string; shows: RegExp[] };
  /** Planned by the earlier Quorate that `--quorate` names, with kube_version unpinned. */
  isBaseline?: true;
}

const varsOf = (host: string): object => ({ ansible_host: addressOf(host), ip: addressOf(host) });
const add = (host: string, ...roles: string[]): object => ({
  add: { host, roles, vars: varsOf(host) },
});
const remove = (host: string): object => ({ remove: { host } });
const replace = (host: string, by: string): object => ({
  replace: { host, with: by, vars: varsOf(by) },
});
const stacked = (...hosts: string[]): Partial<Layout> => ({ controlPlanes: hosts, etcd: hosts });
const listing = (layout: Partial<Layout>): object => ({
  hosts: hostsFile({ ...STACKED, ...layout }),
});
const play = (words: string): object => ({ run: `${PLAYBOOK} ${words}` });

const ADD_WORKER = {
  change: { operations: [add('w2', 'worker')] },
  after: { workers: ['w1', 'w2'] },
};
const REPLACE_FIRST = {
  change: { operations: [replace('cp1', 'cp4')] },
  after: stacked('cp2', 'cp3', 'cp4'),
};
const REPLACE_LAST = {
  change: { operations: [replace('cp3', 'cp4')] },
  after: stacked('cp1', 'cp2', 'cp4'),
};
const WITH_TWO_WORKERS = { shape: 'stacked', follows: 'add-worker' };

const ON_V2_30: Scenario[] = [
  { name: 'add-worker', shape: 'stacked', ...ADD_WORKER, killAt: 'Join to cluster if needed' },
  { name: 'add-worker-through-bastion', shape: 'stacked', ...ADD_WORKER, throughBastion: true },
  {
    name: 'remove-worker',
    ...WITH_TWO_WORKERS,
    change: { operations: [remove('w2')] },
    after: { workers: ['w1'] },
    carrier: 'dashboard',
  },
  {
    name: 'rebuild-worker',
    ...WITH_TWO_WORKERS,
    change: { operations: [replace('w2', 'w2')] },
    after: {},
  },
  {
    name: 'remove-dead-worker',
    ...WITH_TWO_WORKERS,
    change: { operations: [remove('w2')], unreachable: ['w2'] },
    after: { workers: ['w1'] },
  },
  {
    name: 'add-control-plane',
    shape: 'stacked',
    change: { operations: [add('cp4', 'control-plane')] },
    after: { controlPlanes: ['cp1', 'cp2', 'cp3', 'cp4'] },
  },
  {
    name: 'remove-control-plane',
    shape: 'stacked',
    follows: 'add-control-plane',
    change: { operations: [remove('cp4')] },
    after: { controlPlanes: ['cp1', 'cp2', 'cp3'] },
  },
  { name: 'replace-later', shape: 'stacked', ...REPLACE_LAST },
  { name: 'replace-first', shape: 'stacked', ...REPLACE_FIRST },
  {
    name: 'follow-up-of-abandoned',
    shape: 'stacked',
    ...REPLACE_FIRST,
    carrier: 'dashboard',
    killAt: 'Copy kubelet binary',
    followUp: [remove('cp1'), add('cp4', 'control-plane', 'etcd')],
  },
  {
    name: 'replace-dead-first',
    shape: 'stacked',
    ...REPLACE_FIRST,
    change: { ...REPLACE_FIRST.change, unreachable: ['cp1'] },
  },
  {
    name: 'grow-to-five',
    shape: 'stacked',
    change: { operations: ['cp4', 'cp5'].map((host) => add(host, 'control-plane', 'etcd')) },
    after: stacked('cp1', 'cp2', 'cp3', 'cp4', 'cp5'),
  },
  {
    name: 'shrink-to-three',
    shape: 'stacked',
    follows: 'grow-to-five',
    change: { operations: [remove('cp4'), remove('cp5')] },
    after: stacked('cp1', 'cp2', 'cp3'),
  },
  {
    name: 'replace-dedicated-member',
    shape: 'dedicated-etcd',
    change: { operations: [replace('e1', 'e4')] },
    after: { etcd: ['e2', 'e3', 'e4'] },
  },
  { name: 'replace-kubeadm-member', shape: 'kubeadm-etcd', ...REPLACE_FIRST },
  { name: 'replace-events-member', shape: 'events-cluster', ...REPLACE_LAST, carrier: 'run.sh' },
  { name: 'replace-first-behind-balancer', shape: 'external-balancer', ...REPLACE_FIRST },
  { name: 'replace-first-with-no-proxy', shape: 'no-proxy', ...REPLACE_FIRST },
];

const ON_OTHER_TAGS = Object.entries(SHAPES)
  .filter(([, { tag }]) => tag !== STACKED.tag)
  .flatMap(([shape, { tag }]): Scenario[] => [
    { name: `add-worker-${tag}`, shape, ...ADD_WORKER },
    { name: `replace-first-${tag}`, shape, ...REPLACE_FIRST },
  ]);

const KUBECTL = 'kubectl --kubeconfig=/etc/kubernetes/admin.conf';
const POINT_CLUSTER_INFO_AT_CP2 = [
  `${KUBECTL} -n kube-public get configmap cluster-info -o yaml`,
  `sed 's|${addressOf('cp1')}|${addressOf('cp2')}|'`,
  `${KUBECTL} replace -f -`,
].join(' | ');
const removal = (host: string, more = {}): object =>
  play(`remove-node.yml -e '${JSON.stringify({ node: host, skip_confirmation: true, ...more })}'`);

const WRONG: Scenario[] = [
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

const BASELINE: Scenario = {
  name: 'baseline',
  shape: 'stacked',
  ...REPLACE_FIRST,
  isBaseline: true,
};

export const SCENARIOS: Scenario[] = [
  ...ON_V2_30,
  ...ON_OTHER_TAGS,
  ...WRONG.map((scenario) => ({ ...scenario, carrier: 'hand' as const })),
  BASELINE,
];

export const scenarioNamed = (name: string): Scenario | undefined =>
  SCENARIOS.find((scenario) => scenario.name === name);

export function layoutsOf(scenario: Scenario): { before: Layout; after: Layout } {
  const { controlPlanes, etcd, workers } = scenario.follows
    ? layoutsOf(scenarioNamed(scenario.follows)!).after
    : SHAPES[scenario.shape]!;
  const before = { controlPlanes, etcd, workers };
  return { before, after: { ...before, ...scenario.after } };
}
