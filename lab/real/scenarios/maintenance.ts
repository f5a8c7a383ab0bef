// The rest of a node's life.
import { onHost, replace, stacked, type Scenario } from './scenario';

const SERVED_SERIAL =
  'openssl s_client -connect 127.0.0.1:6443 </dev/null 2>/dev/null | openssl x509 -noout -serial';
const BOOT_IDS =
  "kubectl get nodes -o jsonpath='{.items[*].status.nodeInfo.bootID}' | tr ' ' '\\n'";
const hook = (word: string): object => ({ run: `echo ${word} >>/root/hooks.log`, on: 'cp1' });

const recovery = (more = {}): Pick<Scenario, 'change' | 'after'> => ({
  change: {
    operations: [
      { recover: { from: 'cp1', ...more } },
      replace('cp2', 'cp4'),
      replace('cp3', 'cp5'),
    ],
    unreachable: ['cp2', 'cp3'],
  },
  after: stacked('cp1', 'cp4', 'cp5'),
});

export const MAINTENANCE: Scenario[] = [
  {
    name: 'reboot-in-waves',
    shape: 'stacked',
    setUp: onHost('cp1', `${BOOT_IDS} >/root/boot-ids`),
    change: {
      operations: [{ maintain: { hosts: 'all', reboot: true } }],
      waves: {
        gate: { run: 'kubectl get --raw=/readyz', on: 'cp1', wait: 5 },
        before: hook('before'),
        after: hook('after'),
      },
    },
    after: {},
    proveAfterwards: onHost(
      'cp1',
      `[ "$(${BOOT_IDS} | grep -cvFf /root/boot-ids)" = 4 ] && [ "$(uniq /root/hooks.log | wc -l)" = 8 ]`,
    ),
  },
  {
    name: 'repair-member',
    shape: 'stacked',
    // Not the last member, which is the one that the observer asks.
    setUp: onHost('cp1', 'systemctl stop etcd && shred -n 1 /var/lib/etcd/member/snap/db'),
    change: { operations: [{ repair: { host: 'cp1' } }] },
    after: {},
  },
  {
    name: 'worker-to-control-plane',
    shape: 'stacked',
    follows: 'add-worker-as-collection',
    change: { operations: [{ roles: { host: 'w2', roles: ['control-plane'] } }] },
    after: { controlPlanes: ['cp1', 'cp2', 'cp3', 'w2'], workers: ['w1'] },
  },
  {
    name: 'set-and-drop-labels',
    shape: 'stacked',
    setUp: onHost(
      'cp1',
      'kubectl label node w1 old=yes && kubectl taint node w1 old:PreferNoSchedule',
    ),
    change: {
      operations: [
        {
          label: {
            hosts: 'w1',
            labels: { tier: 'batch', old: null },
            taints: ['spot=true:PreferNoSchedule', 'old:PreferNoSchedule-'],
          },
        },
      ],
    },
    after: {},
    proveAfterwards: onHost(
      'cp1',
      `kubectl get node w1 -o json | jq -e '(.metadata.labels | .tier == "batch" and .old == null) and [.spec.taints[].key] == ["spot"]'`,
    ),
  },
  {
    name: 'upgrade-one-minor',
    shape: 'v2.29.1',
    checkoutOf: 'stacked',
    change: { operations: [{ upgrade: { kubeVersion: '1.34.3', kubespray: 'v2.30.0' } }] },
    after: {},
    proveAfterwards: onHost('cp1', '[ "$(kubectl get nodes | grep -c v1.34.3)" = 4 ]'),
  },
  {
    name: 'renew-certificates',
    shape: 'stacked',
    setUp: onHost('cp3', `${SERVED_SERIAL} >/root/serial`),
    change: { operations: [{ renew: { hosts: 'kube_control_plane' } }] },
    after: {},
    proveAfterwards: onHost('cp3', `${SERVED_SERIAL} | grep -vFf /root/serial`),
  },
  { name: 'recover-from-survivor', shape: 'stacked', ...recovery() },
  {
    name: 'recover-from-snapshot',
    shape: 'kubeadm-etcd',
    setUp: onHost(
      'cp1',
      'etcdctl.sh snapshot save /root/etcd.db && kubectl create configmap too-late',
    ),
    ...recovery({ snapshot: '/root/etcd.db' }),
    proveAfterwards: onHost('cp1', 'kubectl get configmap too-late 2>&1 | grep NotFound'),
  },
];
