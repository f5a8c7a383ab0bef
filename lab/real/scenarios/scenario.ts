// A change that the lab runs. `after` is what was asked for, written here for the observer.
import type { Plan } from '@/lib/core/model';
import type { Prepared } from '../carriers';
import { addressOf, type Machines } from '../machines';
import type { Layout } from '../shapes';

/** It says what it saw, or throws. */
export type Proof = (machines: Machines) => Promise<string>;

export interface Scenario {
  name: string;
  shape: string;
  /** The scenario whose end this one starts from, if not the shape as installed. */
  follows?: string;
  change: {
    operations?: object[];
    steps?: object[];
    unreachable?: string[];
    state?: object;
    waves?: object;
  };
  after: Partial<Layout>;
  /** What is done to the cluster before the change is planned. */
  setUp?: (machines: Machines) => Promise<unknown>;
  /** Undoes what would keep a further worker from joining in the plain way. */
  cleanUp?: (machines: Machines) => Promise<void>;
  /** It must succeed after the change. */
  proveAfterwards?: Proof;
  /** The same, once the observer has ended, so it may leave the cluster changed. */
  proveAtLast?: Proof;
  /** In the place of a carrier. */
  carry?: (machines: Machines, plan: Plan) => ReturnType<Prepared['carry']>;
  /** The shape whose checkout of Kubespray the change runs from, if not its own. */
  checkoutOf?: string;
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

export function onHost(host: string, script: string): Proof {
  return async (machines) => {
    await machines.must(host, script);
    return `On ${host}, this succeeded: ${script}`;
  };
}

const varsOf = (host: string): object => ({ ansible_host: addressOf(host), ip: addressOf(host) });
export const add = (host: string, ...roles: string[]): object => ({
  add: { host, roles, vars: varsOf(host) },
});
export const remove = (host: string): object => ({ remove: { host } });
export const replace = (host: string, by: string): object => ({
  replace: { host, with: by, vars: varsOf(by) },
});
export const stacked = (...hosts: string[]): Partial<Layout> => ({
  controlPlanes: hosts,
  etcd: hosts,
});

export const ADD_WORKER = {
  change: { operations: [add('w2', 'worker')] },
  after: { workers: ['w1', 'w2'] },
};
export const REPLACE_FIRST = {
  change: { operations: [replace('cp1', 'cp4')] },
  after: stacked('cp2', 'cp3', 'cp4'),
};
export const REPLACE_LAST = {
  change: { operations: [replace('cp3', 'cp4')] },
  after: stacked('cp1', 'cp2', 'cp4'),
};
export const WITH_TWO_WORKERS = { shape: 'stacked', follows: 'add-worker' };
