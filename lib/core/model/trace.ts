import type { Action, DocumentName, Invocation, Precaution } from './action';
import type { Cluster } from './cluster';
import type { Expectation } from './expectation';
import type { NodeVerb } from './node-job';
import type { Moment } from './plan';
import type { Role } from './roles';
import type { Effects, Playbook, StepAction, Verified } from './step';

export interface StepRef {
  id: string;
  /** Counted from 1, as printed. */
  number: number;
}

/** A host that a run has to reach although it is down. */
export interface DownNeed {
  host: string;
  because: 'in-play' | 'delegate' | 'etcd-health' | 'ready-count';
}

/** One playbook of one command, and the cluster as it found it. */
export interface Run {
  step: StepRef;
  playbook: Playbook;
  invocation: Invocation;
  /** The inventory in force, with the command's `-e` applied. */
  cluster: Cluster;
  inLimit(host: string): boolean;
  /** Those of the hosts that are in the limit. */
  within(hosts: readonly string[]): readonly string[];
  /** The parts of `--limit` that match no host. */
  unmatched: readonly string[];
  /** Hosts with a role that are outside the limit, and whose facts no earlier run gathered. */
  withoutFacts: string[];
  down: ReadonlySet<string>;
  downNeeds: DownNeed[];
  /** Hosts that lead `kube_control_plane` or `etcd` without being part of the cluster in that role. */
  newFirsts: { host: string; role: Role }[];
}

/** Everything that holds other hosts' addresses. */
export type Holder = DocumentName | 'local-proxy' | 'etcd.env' | 'network-plugin' | 'cilium';

export type NotJoinedBecause =
  | 'playbook'
  | 'tags'
  | 'kubeadm-etcd'
  | 'peers-outside-limit'
  | 'no-certificate-key'
  | 'events-start'
  | 'already-node'
  | 'unprepared';

export type Happening =
  | { type: 'unknown'; reason: string }
  | { type: 'no-such-playbook'; path: string }
  | { type: 'joined'; host: string; role: Role }
  | { type: 'left'; host: string; role: Role; wasUp: boolean }
  | {
      type: 'not-joined';
      host: string;
      role: Role;
      playbook: Playbook;
      because: NotJoinedBecause;
    }
  | {
      type: 'removal';
      run: Run;
      /** The value of `node`, if it was given. */
      pattern: string | undefined;
      targets: string[];
      /** Parts of the pattern that are not the name of a host with a role. */
      strays: string[];
      members: string[];
    }
  | { type: 'member-not-found'; host: string; outcome: 'fails' | 'skipped'; reason: string }
  | { type: 'refused'; change: 'add' | 'remove'; host: string; voters: number; notUp: string[] }
  | { type: 'name-clash'; host: string; name: string; other: string; by: 'position' | 'name' }
  | { type: 'readdressed'; host: string; from: string; to: string }
  /** A joining host is sent to an API server that is gone or down. */
  | { type: 'misdirected-join'; holder: Holder; to: string; isDown: boolean }
  /** These hosts list no API server, or no etcd member, that is up. */
  | { type: 'cut-off'; holder: Holder; hosts: string[] }
  /** An edit writes an address that no control plane or member has, had or is about to have. */
  | { type: 'foreign-address'; holder: Holder; address: string }
  | { type: 'runs-on-down-host'; hosts: string[] }
  | { type: 'runs-on-wiped-host'; hosts: string[] }
  /** kubectl is given a Node that does not exist at that point. */
  | { type: 'no-such-node'; name: string; host: string | undefined }
  | { type: 'stalled-drain'; hosts: string[] }
  | { type: 'last-left'; host: string; role: Role }
  | { type: 'proxies-restart'; hosts: string[] }
  | { type: 'precaution'; name: Precaution }
  /** An edit takes a role's group out of another, which it had followed. */
  | { type: 'unlinked'; parent: string; child: string }
  /** A host joins with the facts that were cached for the machine that had its name. */
  | { type: 'stale-facts'; host: string }
  /** A Node that is in service is made an etcd member. */
  | { type: 'node-made-member'; host: string }
  /** The etcd role runs by itself on hosts where no step has downloaded etcd. */
  | { type: 'no-etcd-download'; hosts: string[]; isAnyNew: boolean }
  | { type: 'etcd-role' }
  /** `ansible` or `ssh` logs in to a host. */
  | { type: 'connects' }
  /** `like` is absent unless an earlier step has copied that worker. */
  | { type: 'node-script'; verb: NodeVerb; host: string; like?: string; cluster: Cluster }
  /** Their pods are evicted, or their machines go down. */
  | { type: 'taken-out'; hosts: string[]; how: 'drain' | 'reboot' | 'wipe' }
  | { type: 'back'; hosts: string[] }
  /** etcd starts again as a cluster of one. `stillRunning` members go on with the old data. */
  | {
      type: 'restored';
      host: string;
      snapshot?: string;
      hadQuorum: boolean;
      dead: string[];
      stillRunning: string[];
    }
  /** A member that was removed and added again is started on the data of its earlier life. */
  | { type: 'old-data'; host: string }
  /** The data of a member that still runs is moved. */
  | { type: 'data-in-use'; host: string }
  /** The etcd role meets an events member whose host was wiped. */
  | { type: 'stale-events-member'; host: string }
  | { type: 'no-proxy-changed'; restarted: string[] };

export type TraceEvent = Happening & { step: StepRef };
export type TraceEventOf<Type extends Happening['type']> = Extract<TraceEvent, { type: Type }>;

export interface TraceMoment extends Omit<Moment, 'step'> {
  step: StepRef | null;
}

/** How a host left, over the whole plan. */
export interface Exit {
  host: string;
  step: StepRef;
  wasUp: boolean;
  /** Its pods were evicted first; true also for a host that runs none. */
  drained: boolean;
  wiped: boolean;
  /** Its Node, if it had one, was not deleted. */
  keptNode: boolean;
  /** Only its etcd member left, and was added again by hand. */
  isRemade?: boolean;
}

/** The hosts that are out of service together, at their most before one of them is back. */
export interface Outage {
  step: StepRef;
  hosts: string[];
  /** Those of them that serve again later. */
  returning: string[];
  /** Those of them that go down with their pods still on them. */
  undrained: string[];
}

/** One kind of holder whose addresses are wrong in the same way on several hosts. */
export interface Mismatch {
  holder: Holder;
  /** Empty for a ConfigMap. */
  hosts: string[];
  /** Hosts, or bare addresses, that are listed and should not be. */
  stale: string[];
  /** Hosts that should be listed and are not. */
  missing: string[];
}

export interface EndState {
  cluster: Cluster;
  /** Who holds each role in the running cluster, whatever the inventory says. */
  holders: Record<Role, string[]>;
  eventsMembers: string[];
  wiped: ReadonlySet<string>;
  /** Nodes that a step drained or cordoned, and that no step removed or uncordoned. */
  cordoned: string[];
  /** Members that a step stopped, or added without starting or promoting them. */
  idleMembers: string[];
  /** Hosts that a step rebooted or switched off, and that no later step saw again. */
  unseen: { host: string; how: 'reboot' | 'power-off' }[];
  /** Control planes whose API server a step stopped, or left running on its old certificates. */
  stoppedApiServers: string[];
  withOldCertificates: string[];
  down: ReadonlySet<string>;
  exits: Exit[];
  mismatches: Mismatch[];
}

export interface TracedStep {
  step: StepRef;
  /** Undefined where it runs on the controller, or on no machine. */
  hosts: readonly string[] | undefined;
  /** The shell text of a command or a check. */
  text: string | undefined;
  /** What its commands say, with those that run elsewhere laid flat. */
  commands: Action[];
  actions: StepAction[];
  /** Absent for an inventory edit and a manual step. */
  effects?: Effects;
  /** A check's own, or what its list must show where the author has not said. */
  expectation?: Expectation;
  verifies: Verified[];
}

/** What the steps would do. It states facts; only the rules say what is wrong. */
export interface Trace {
  runs: Run[];
  events: TraceEvent[];
  moments: TraceMoment[];
  steps: TracedStep[];
  outages: Outage[];
  pointOfNoReturn: string | null;
  end: EndState;
}

/** Hosts whose etcd member left and joined again, while the machine and its Node stayed. */
export function remadeMembers({ end }: Trace): Set<string> {
  return new Set(end.exits.filter(({ isRemade }) => isRemade).map(({ host }) => host));
}
