import { findRelease } from '@/lib/core/inventory';
import { buildPlan, parseChange } from '@/lib/core/plan';
import { inventoryFrom } from './inventory';

export const CONTROL_PLANES = ['cp1', 'cp2', 'cp3'];
export const WORKERS = ['w1', 'w2', 'w3'];
export const STACKED = ['control-plane', 'etcd'];

const NETWORKS = {
  cp: ['192.0.2', 10],
  e: ['192.0.2', 30],
  rr: ['192.0.2', 50],
  w: ['198.51.100', 0],
};

/** cp2 is 192.0.2.12, e2 is 192.0.2.32, rr2 is 192.0.2.52 and w2 is 198.51.100.2. */
export function addressOf(host) {
  const [, kind, number] = /^([a-z]+)(\d+)$/.exec(host);
  const [network, offset] = NETWORKS[kind];
  return `${network}.${offset + Number(number)}`;
}

export function connection(host) {
  return { ansible_host: addressOf(host), ip: addressOf(host) };
}

/** `hostVars` adds to a host's line; a value of undefined leaves a variable out. */
export function hostsIni({
  controlPlanes = CONTROL_PLANES,
  etcd = controlPlanes,
  workers = WORKERS,
  clusterGroup = true,
  hostVars = {},
} = {}) {
  const line = (host) => {
    const vars = Object.entries({ ...connection(host), ...hostVars[host] });
    const pairs = vars.filter(([, value]) => value !== undefined).map((pair) => pair.join('='));
    return [host, ...pairs].join(' ');
  };
  const sections = [
    ['[all]', ...[...new Set([...controlPlanes, ...etcd, ...workers])].map(line)],
    ['[kube_control_plane]', ...controlPlanes],
    ['[etcd]', ...etcd],
    ['[kube_node]', ...workers],
    clusterGroup ? ['[k8s_cluster:children]', 'kube_control_plane', 'kube_node'] : [],
  ];
  return `${sections.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

/** A sound cluster with `kube_version` pinned. `vars` go in group_vars/all. */
export function clusterFiles({ tag = 'v2.30.0', vars = {}, ...layout } = {}) {
  const all = { kube_version: findRelease(tag).kubeVersion.default, ...vars };
  return { 'hosts.ini': hostsIni(layout), 'group_vars/all.yml': JSON.stringify(all) };
}

export function requestFor(change, cluster = {}) {
  return {
    inventory: inventoryFrom(cluster.files ?? clusterFiles(cluster)),
    tag: cluster.tag ?? 'v2.30.0',
    inventoryPath: 'inventory/prod/hosts.ini',
    change: parseChange({ title: 'A change', ...change }),
  };
}

/** `change` may be just its operations. */
export function planFor(change, cluster = {}) {
  return buildPlan(requestFor(Array.isArray(change) ? { operations: change } : change, cluster))
    .plan;
}

export const add = (host, roles = ['worker'], more = {}) => ({
  add: { host, roles, vars: connection(host), ...more },
});
export const remove = (host) => ({ remove: { host } });
export const replace = (host, successor, more = {}) => ({
  replace: { host, with: successor, vars: connection(successor), ...more },
});

export const playbook = (args) => ({
  run: `ansible-playbook -i inventory/prod/hosts.ini -b ${args}`,
});
export const hosts = (layout) => ({ hosts: hostsIni(layout) });

export function findingsOf(plan, rule) {
  return plan.findings.filter((finding) => finding.rule === rule);
}

export function blockingRules(plan) {
  const blocks = plan.findings.filter(({ severity }) => severity === 'block');
  return [...new Set(blocks.map(({ rule }) => rule))];
}

/** Each playbook step's command, without the part that they all share. */
export function playbookRuns(plan) {
  return plan.steps
    .filter(({ kind }) => kind === 'playbook')
    .map(({ argv }) => argv.slice(4).join(' '));
}
