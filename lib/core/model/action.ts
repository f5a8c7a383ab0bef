import type { SedProgram } from '../shell';
import type { NodeVerb } from './node-job';
import type { ValueMap } from './value';

/** One `ansible-playbook` command line. */
export interface Invocation {
  /** As written. */
  playbooks: string[];
  inventories: string[];
  become: boolean;
  user: string | undefined;
  limit: string | undefined;
  vars: ValueMap;
  tags: string[];
  skipTags: string[];
  /** How many hosts a task runs on at once, if the command says. */
  forks: number | undefined;
  checkMode: boolean;
  flushCache: boolean;
  /** The files of its `-e @file`s, as seen from the controller. */
  varFiles?: string[];
  /** Its environment or its container provides for a fact cache. */
  bringsFactCache?: boolean;
}

export const CONFIG_MAPS = ['cluster-info', 'kubeadm-config', 'kube-proxy'] as const;
export type ConfigMapName = (typeof CONFIG_MAPS)[number];
export type HostFileName = 'kube-apiserver.yaml' | 'kubelet.conf' | 'admin.conf';

/** The places that hold other hosts' addresses. */
export type DocumentName = ConfigMapName | HostFileName;

/** Stands in a sed script for the API address of the host on which the command runs. */
export const OWN_ADDRESS = '\u0001';

export type MemberReference =
  | { by: 'address'; address: string }
  | { by: 'name'; name: string }
  | { by: 'id'; id: string }
  | { by: 'unknown' };

/** A whole, unfiltered list, which a judge can read. */
export type Listed = { of: 'nodes'; names: string[] } | { of: 'members'; port: number };

/** What a person's words say that they do. */
export type Precaution =
  'snapshot' | 'move-leader' | 'balancer' | 'reinstall' | 'reboot' | 'fence' | 'power-on';

/** What one command does, as far as the cluster's shape is concerned. */
export type Action =
  /** `sees`: it shows whether such hosts are back from a reboot. */
  | { type: 'read'; lists?: Listed; sees?: 'nodes' | 'members' | 'all' }
  /** Changes something, but nothing that decides who is in the cluster or can reach it. */
  | { type: 'incidental' }
  | { type: 'playbook'; invocation: Invocation }
  | { type: 'drain' | 'cordon' | 'uncordon' | 'delete-node'; nodes: string[]; force?: boolean }
  /** Ansible is given these inventories. `isElsewhere`: they count from another folder. */
  | { type: 'inventory'; paths: string[]; isElsewhere: boolean }
  | { type: 'member-remove'; port: number; member: MemberReference }
  | { type: 'member-add'; port: number; name: string; address: string; learner: boolean }
  | { type: 'member-promote' }
  /** Without `into`, the member restarts alone from the data that it has. */
  | { type: 'restore'; into?: string; snapshot?: string }
  | { type: 'move'; from: string; to: string }
  /** With `waits`, the command returns only once the host is back. */
  | { type: 'reboot'; waits?: boolean }
  | { type: 'power-off' }
  /** `setsRole`: Kubernetes or kubeadm acts on such a label. */
  | { type: 'label'; nodes: string[]; setsRole: boolean }
  | { type: 'taint'; nodes: string[]; added: string[] }
  | { type: 'renew-certificates' }
  | { type: 'restart-api-server' }
  | { type: 'etcd-service'; verb: 'start' | 'stop' | 'restart' }
  /** Without `program`, the edit is made by a person or by something that cannot be followed. */
  | { type: 'edit'; document: DocumentName; program?: SedProgram }
  | { type: 'reload-proxy' }
  | { type: 'restart-kubelet' }
  | { type: 'restart-kube-proxy' }
  | { type: 'precaution'; name: Precaution; hosts?: string[] }
  | { type: 'kubeadm-phase'; phase: 'upload-config' | 'apiserver-manifest' }
  | { type: 'node-script'; verb: NodeVerb; host: string; like?: string }
  /** Runs `actions` on the hosts of a pattern, through `ansible` or `ssh`. */
  | { type: 'remote'; pattern: string; limit?: string; actions: Action[] }
  | { type: 'unknown'; reason: string };
