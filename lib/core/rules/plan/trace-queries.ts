import { PLAYBOOK_FILE } from '../../inventory';
import {
  groupBy,
  listed,
  type Happening,
  type Holder,
  type Run,
  type StepRef,
  type Trace,
  type TraceEventOf,
} from '../../model';
import type { Report } from '../rule';

export function eventsOf<Type extends Happening['type']>(
  trace: Trace,
  type: Type,
): TraceEventOf<Type>[] {
  return trace.events.filter((event): event is TraceEventOf<Type> => event.type === type);
}

export function grouped<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): [Item, ...Item[]][] {
  return [...groupBy(items, keyOf).values()];
}

export function hostsIn(items: readonly { host: string }[]): string[] {
  return [...new Set(items.map(({ host }) => host))];
}

/** A report about one step. `says` goes on from "Step 7". */
export function atStep(
  step: StepRef,
  says: string,
  rest: Omit<Report, 'message' | 'step'>,
): Report {
  return { ...rest, step: step.id, message: `Step ${step.number} ${says}` };
}

export function fileOf(run: Run): string {
  return PLAYBOOK_FILE[run.playbook];
}

export const HOLDER_NAME: Record<Holder, string> = {
  'cluster-info': 'the cluster-info ConfigMap',
  'kubeadm-config': 'the kubeadm-config ConfigMap',
  'kube-proxy': 'the kube-proxy ConfigMap',
  'kube-apiserver.yaml': '--etcd-servers',
  'kubelet.conf': 'kubelet.conf',
  'admin.conf': 'admin.conf',
  cilium: 'Cilium’s agents',
  'local-proxy': 'the local API proxy',
  'etcd.env': '/etc/etcd.env',
  'network-plugin': 'the network plugin’s etcd endpoints',
};

export const HOLDER_FIX: Record<Holder, string> = {
  'cluster-info': 'Change its server to a control plane that stays; no playbook does.',
  'kubeadm-config':
    'Change its controlPlaneEndpoint and etcd endpoints, or run `kubeadm init phase upload-config kubeadm` after cluster.yml.',
  'kube-proxy': 'Change its server to a control plane that stays, and restart kube-proxy.',
  'kube-apiserver.yaml':
    'Edit kube-apiserver.yaml on each control plane, one at a time. cluster.yml leaves it alone.',
  'kubelet.conf': 'Change its server on each worker, and restart the kubelet; no playbook does.',
  'admin.conf':
    'Change its server to https://127.0.0.1 on each control plane; on this release no playbook does.',
  cilium: 'Point cluster-info at a control plane that stays, then run cluster.yml.',
  'local-proxy':
    'Run cluster.yml --tags=nginx,haproxy after the inventory has its final control planes. If its manifest is sent aside, reload nginx.',
  'etcd.env': 'Run cluster.yml after the inventory has its final etcd hosts.',
  'network-plugin': 'Run cluster.yml after the inventory has its final etcd hosts.',
};

export function placeOf(holder: Holder, hosts: readonly string[]): string {
  return `${HOLDER_NAME[holder]}${hosts.length > 0 ? ` on ${listed(hosts)}` : ''}`;
}
