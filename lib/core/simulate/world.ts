import { failuresTolerated, formerMachine, quorumOf } from '../inventory';
import {
  AS_LISTED,
  hostsWhose,
  stateOf,
  type Action,
  type Cluster,
  type ClusterState,
  type Exit,
  type Happening,
  type Machine,
  type Role,
  type Run,
  type StepAction,
  type StepRef,
  type TraceEvent,
  type TraceMoment,
} from '../model';
import { Documents } from './documents';
import { hostsOf, Membership, type Member } from './membership';
import { listedMembers, startingMembers, type StartingPoint } from './starting-point';

export const NODE_ROLES = ['control-plane', 'worker', 'calico-rr'] as const;
export type NodeRole = (typeof NODE_ROLES)[number];

/** What one step has been seen to do so far. */
export class StepEffects {
  readonly touches = new Set<string>();
  readonly delegates = new Set<string>();
  readonly restarts = new Set<string>();
  readonly plays: { name: string; pattern: string; hosts: readonly string[] }[] = [];
  readonly actions = new Map<string, StepAction>();

  /** Actions that differ only in their hosts are kept as one. */
  did(action: StepAction): void {
    const key = JSON.stringify({ ...action, hosts: undefined });
    const earlier = this.actions.get(key);
    if (!earlier) this.actions.set(key, action);
    else if ('hosts' in earlier && 'hosts' in action) earlier.hosts.push(...action.hosts);
  }
}

/** The running cluster, which is not the inventory: only playbooks and commands change it. */
export class World {
  /** The inventory in force. */
  cluster: Cluster;
  readonly down: Set<string>;
  /** How an unfinished change left the cluster at the start. */
  readonly state: ClusterState;
  /** Who has a Node object in each role. */
  readonly nodes: Record<NodeRole, Set<string>>;
  /** Control planes whose API server is installed; deleting the Node does not stop it. */
  readonly apiServers = new Map<string, Machine>();
  readonly etcd: Membership;
  readonly eventsEtcd: Membership;
  readonly documents = new Documents();
  /** The inventory from which each control plane's kubeadm-config.yaml file was last written. */
  readonly kubeadmFiles = new Map<string, Cluster>();
  /** The inventory from which `no_proxy` was last generated on the existing nodes. */
  noProxySource: Cluster;
  /** Each worker's proxy list as written to its file, and as its pod manifest's checksum has it. */
  readonly proxyFiles = new Map<string, string>();
  readonly proxyManifests = new Map<string, string>();
  /** The list of peers that an unfinished change may or may not have given each member. */
  readonly maybeWritten = new Map<string, string>();
  /** New hosts on which the preinstall role, and the etcd role, have run. */
  readonly prepared = new Set<string>();
  readonly hasEtcdDownload = new Set<string>();
  readonly etcdClients = new Set<string>();
  readonly facts = new Set<string>();
  /** Hosts whose name has moved to another machine since their facts were cached. */
  readonly staleFacts = new Set<string>();
  /** Where SSH last went for each host that has been unlisted. */
  readonly formerSshHosts = new Map<string, string>();
  /** Workers whose settings node.sh has copied. */
  readonly copied = new Set<string>();
  readonly drained = new Set<string>();
  readonly cordoned = new Set<string>();
  readonly wiped = new Set<string>();
  /** Hosts that a step took down, and that no step has seen since. */
  readonly away = new Map<string, 'reboot' | 'power-off'>();
  readonly broken: ReadonlySet<string>;
  readonly ready: ReadonlySet<string>;
  etcdVersion: string | undefined;
  readonly kubeVersion: string | undefined;
  /** Hosts that hold the data of a member that is no more. */
  readonly withOldData = new Set<string>();
  /** A restore that has yet to be moved into the host's data folder. */
  readonly restoredAside = new Map<string, Extract<Action, { type: 'restore' }>>();
  readonly stoppedApiServers = new Set<string>();
  /** Control planes whose programs have not started since their certificates were renewed. */
  readonly withOldCertificates = new Set<string>();
  /** Every control plane and member that there has been, to put a name to an old address. */
  readonly everSeen: Machine[];

  readonly runs: Run[] = [];
  readonly events: TraceEvent[] = [];
  readonly moments: TraceMoment[] = [];
  readonly exits: Exit[] = [];
  /** The exit of each host that has left and not joined again. */
  readonly openExits = new Map<string, Exit>();
  pointOfNoReturn: string | null = null;
  step: StepRef | null = null;
  effects = new StepEffects();

  private readonly assumedHealthy: Set<Member>;
  private restartingApiServers: readonly string[] = [];

  constructor(start: StartingPoint) {
    const { cluster, down, state = AS_LISTED } = start;
    const unjoined = hostsWhose(state, ({ node }) => node === 'absent');
    const nodesIn = (role: NodeRole): Set<string> =>
      new Set(cluster.roles[role].filter((host) => !unjoined.has(host)));
    this.state = state;
    this.cluster = cluster;
    this.noProxySource = cluster;
    this.down = new Set(down);
    this.broken = start.broken ?? new Set();
    this.ready = start.ready ?? new Set();
    this.etcdVersion = (start.running ?? cluster.settings).etcdVersion;
    this.kubeVersion = (start.running ?? cluster.settings).kubeVersion;
    this.nodes = {
      'control-plane': nodesIn('control-plane'),
      worker: nodesIn('worker'),
      'calico-rr': nodesIn('calico-rr'),
    };
    for (const [host, { node, cordoned }] of Object.entries(state.hosts)) {
      if (cordoned) this.cordoned.add(host);
      // Such a Node runs no pods, and has to be installed again or removed.
      if (node === 'down' && !down.has(host)) this.wiped.add(host);
      if (node === 'down') this.drained.add(host);
    }
    for (const host of this.nodes['control-plane']) {
      if (this.wiped.has(host)) continue;
      this.apiServers.set(host, cluster.machine(host));
      this.kubeadmFiles.set(host, cluster);
    }
    this.etcd = new Membership(startingMembers(start));
    this.eventsEtcd = new Membership(
      cluster.settings.eventsCluster ? listedMembers(start, 'eventsMember') : [],
    );
    this.assumedHealthy = new Set(
      listedMembers(start).flatMap(({ machine: { host } }) =>
        start.seenHealthy?.has(host) ? [] : (this.etcd.find(host) ?? []),
      ),
    );
    // A member that an earlier run could not start is on a host that answers.
    for (const host of this.etcd.notRunning)
      if (stateOf(state, host).member !== 'down' && !this.broken.has(host)) this.down.add(host);
    this.everSeen = [
      ...cluster.roles['control-plane'].map(cluster.machine),
      ...Object.keys(state.hosts).map(cluster.machine),
      ...this.etcd.members.map((one) => one.machine),
      ...state.former.map(formerMachine),
    ];
  }

  holds(host: string, role: Role): boolean {
    return role === 'etcd' ? this.etcd.find(host) !== undefined : this.nodes[role].has(host);
  }

  hasNode(host: string): boolean {
    return NODE_ROLES.some((role) => this.nodes[role].has(host));
  }

  record(happening: Happening): void {
    this.events.push({ ...happening, step: this.step! });
    if (happening.type === 'unknown') this.effects.did({ type: 'unknown' });
  }

  passPointOfNoReturn(): void {
    this.pointOfNoReturn ??= this.step!.id;
  }

  /** Adds a moment to the timeline. `away` hosts are restarting, so they come back by themselves. */
  moment(label: string, away: { members?: string[]; apiServers?: string[] } = {}): void {
    const voters = this.etcd.voters;
    const up = this.etcd.running.filter(({ machine }) => !away.members?.includes(machine.host));
    const needed = quorumOf(voters.length);
    const isLost = up.length < needed;
    const isCertain = up.filter((member) => !this.assumedHealthy.has(member)).length >= needed;
    const returning = voters.filter(({ machine }) => away.members?.includes(machine.host));
    const serving = [...this.apiServers.keys()].filter(
      (host) =>
        ![this.down, this.away, this.stoppedApiServers].some((out) => out.has(host)) &&
        !away.apiServers?.includes(host),
    );
    this.restartingApiServers = away.apiServers ?? [];
    this.moments.push({
      step: this.step,
      label,
      voters: hostsOf(voters),
      up: hostsOf(up),
      quorum: isLost ? 'lost' : isCertain ? 'holds' : 'unknown',
      pause: isLost && up.length + returning.length >= needed,
      tolerated: failuresTolerated(voters.length, up.length),
      apiServers: serving,
    });
  }

  /** Later steps start from the last moment, so a step may not end in the middle of a restart. */
  finishRestarts(): void {
    const [host] = this.restartingApiServers;
    if (host !== undefined) this.moment(`API server on ${host} is back`);
  }
}
