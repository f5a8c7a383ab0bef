import { findRelease } from '@/lib/core/inventory';
import { buildPlan } from '@/lib/core/plan';
import { add, addressOf, clusterFiles, remove, replace, requestFor } from '@/test/plans';
import { clusterOf, layoutOf } from '@/test/proof/scenario';

const HOSTS = ['cp1', 'cp2', 'cp3', 'cp4', 'cp5', 'e1', 'e2', 'e3', 'e4', 'w1', 'w2', 'w3', 'w4'];
const each = (vars) => Object.fromEntries(HOSTS.map((host) => [host, vars(host)]));
const ip6Of = (host) => `2001:db8::${addressOf(host).split('.').slice(2).join(':')}`;

export const MIRRORS = {
  registry_host: '127.0.0.1:8080',
  files_repo: 'http://127.0.0.1:8080/files',
  dl_k8s_io_url: '{{ files_repo }}/dl.k8s.io',
};

export const NO_ADDRESS = { ip: undefined, ansible_host: undefined };

export const IPV6_ONLY = {
  vars: { ipv4_stack: false, ipv6_stack: true },
  hostVars: each((host) => ({ ip: undefined, ip6: ip6Of(host), ansible_host: ip6Of(host) })),
};

const SETTINGS = [
  {},
  { tag: 'v2.26.1', events: true, access: 'none' },
  { tag: 'v2.27.0', clusterGroup: false, vars: { loadbalancer_apiserver_type: 'haproxy' } },
  { tag: 'v2.28.1', dedicated: true, etcdType: 'docker', access: 'balancer' },
  {
    tag: 'v2.32.0',
    etcdType: 'kubeadm',
    vars: { ...MIRRORS, kube_image_repo: '{{ registry_host }}' },
  },
  { tag: 'v2.26.1', access: 'none', hostVars: each(() => ({ ip: undefined })) },
  { tag: 'v2.26.1', access: 'none', hostVars: each(() => NO_ADDRESS) },
  { hostVars: each(() => NO_ADDRESS) },
  { ...IPV6_ONLY, access: 'none', events: true },
  { bastion: true },
  {
    tag: 'v2.26.1',
    access: 'none',
    inventoryPath: "inventory/it's $prod (eu) *;/hosts.ini",
    vars: { kube_config_dir: "/etc/k8s & co/it's", etcd_cert_dir: '/etc/$ssl "etcd"' },
  },
];

function changesOn({ etcd: [first, second] }, hostVars) {
  const next = first[0] === 'e' ? 'e4' : 'cp4';
  const own = (host) => {
    const { vars } = add(host).add;
    return { vars: JSON.parse(JSON.stringify({ ...vars, ...hostVars?.[host] })) };
  };
  return [
    { operations: [replace(first, next, own(next))], preview: true },
    { operations: [replace(first, next, own(next))], unreachable: [first] },
    { operations: [replace(second, second, own(second))] },
    { operations: [add('w3', ['worker'], own('w3')), remove('w1')], unreachable: ['w2'] },
    { operations: [replace('w1', 'w4', own('w4'))], unreachable: ['w1'] },
  ];
}

function upkeepOn({ etcd: [first, second, third], events, tag, hostVars }) {
  // A member cannot be made anew without its address.
  if (hostVars?.[first] === NO_ADDRESS) return [];
  const waves = { gate: { run: 'kubectl get nodes | grep -q Ready', wait: 5 } };
  const label = { hosts: 'w1', labels: { 'a.io/b': 'c', d: null }, taints: ['e=f:NoSchedule'] };
  const recover = (snapshot) => ({
    operations: [{ recover: { from: first, snapshot } }],
    unreachable: snapshot ? [] : [second, third],
  });
  return [
    { operations: [{ maintain: { hosts: `${second},w1`, reboot: true } }], waves },
    { operations: [{ maintain: { hosts: 'w1', reboot: 'if-required' } }] },
    { operations: [{ repair: { host: second } }, { label }, { renew: { hosts: 'cp1' } }] },
    { operations: [{ upgrade: { kubeVersion: findRelease(tag).kubeVersion.default } }] },
    ...(events ? [] : [recover(undefined), recover("/root/it's a.db")]),
  ];
}

/** The steps with a command, each text once, from plans for a wide range of clusters. */
export function wideRangeOfSteps(binDir) {
  const steps = SETTINGS.flatMap(({ inventoryPath, bastion, ...settings }) => {
    const layout = layoutOf({ ...settings, vars: { ...settings.vars, bin_dir: binDir } });
    const files = clusterFiles(clusterOf(layout));
    if (bastion) files['hosts.ini'] += '\n[bastion]\nbastion ansible_host=203.0.113.9\n';
    return [...changesOn(layout, settings.hostVars), ...upkeepOn(layout)].flatMap((change) => {
      const request = requestFor(change, { files, tag: layout.tag });
      return buildPlan({ ...request, inventoryPath: inventoryPath ?? request.inventoryPath }).plan
        .steps;
    });
  });
  const commands = steps.filter(({ command }) => command !== undefined);
  return [...new Map(commands.map((step) => [step.command, step])).values()];
}
