import { planFor } from '../plans';
import { BALANCER } from './model/cluster';

const ETCD_TYPES = {
  host: {},
  docker: { etcd_deployment_type: 'docker', container_manager: 'docker' },
  kubeadm: { etcd_deployment_type: 'kubeadm' },
};

const ACCESS_MODES = {
  proxy: {},
  balancer: { loadbalancer_apiserver: { address: BALANCER, port: 6443 } },
  none: { loadbalancer_apiserver_localhost: false },
};

export const numbered = (prefix, count) =>
  Array.from({ length: count }, (_, index) => `${prefix}${index + 1}`);

/** A cluster, in the terms of both the naive model and `planFor`. */
export function layoutOf({ size = 3, dedicated = false, ...rest } = {}) {
  return {
    tag: 'v2.30.0',
    controlPlanes: numbered('cp', dedicated ? 2 : size),
    etcd: numbered(dedicated ? 'e' : 'cp', size),
    workers: numbered('w', 2),
    dead: [],
    etcdType: 'host',
    access: 'proxy',
    events: false,
    clusterGroup: true,
    ...rest,
  };
}

export function clusterOf(layout) {
  const vars = { ...ETCD_TYPES[layout.etcdType], ...ACCESS_MODES[layout.access], ...layout.vars };
  if (layout.events) vars.etcd_events_cluster_enabled = true;
  return { ...layout, vars };
}

export function planOn(layout, operations, steps) {
  return planFor({ unreachable: layout.dead, operations, steps }, clusterOf(layout));
}

const LISTS = { 'control-plane': 'controlPlanes', etcd: 'etcd', worker: 'workers' };

/** Who has each role once the operations are done. */
export function askedFor(layout, operations) {
  const lists = Object.entries(LISTS).map(([role, list]) => {
    let hosts = layout[list];
    for (const { add, remove, replace } of operations) {
      if (add?.roles.includes(role)) hosts = [...hosts, add.host];
      if (remove) hosts = hosts.filter((host) => host !== remove.host);
      if (replace) hosts = hosts.map((host) => (host === replace.host ? replace.with : host));
    }
    return [list, hosts];
  });
  return Object.fromEntries(lists);
}

export function describeLayout({ tag, etcd, etcdType, access, dead, events, clusterGroup }) {
  const traits = [tag, `${etcdType} etcd on ${etcd}`, `access ${access}`];
  if (dead.length > 0) traits.push(`${dead} dead`);
  if (events) traits.push('events cluster');
  if (!clusterGroup) traits.push('no k8s_cluster');
  return traits.join('; ');
}

export function rulesOf(plan, ...severities) {
  const findings = plan.findings.filter(({ severity }) => severities.includes(severity));
  return [...new Set(findings.map(({ rule }) => rule))];
}
