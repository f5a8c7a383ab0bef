import { failuresTolerated, quorumOf } from '../cluster/quorum';
import type { Cluster, Machine } from '../model/cluster';
import type { Role } from '../model/roles';
import type { Exit, Happening, Run, StepRef, TraceEvent, TraceMoment } from '../model/trace';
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
}

/** The running cluster, which is not the inventory: only playbooks and commands change it. */
export class World {
  /** The inventory in force. */
  cluster: Cluster;
  readonly down: Set<string>;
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
  /** New hosts on which the preinstall role, and the etcd role, have run. */
  readonly prepared = new Set<string>();
  readonly hasEtcdDownload = new Set<string>();
  readonly etcdClients = new Set<string>();
  readonly facts = new Set<string>();
  /** Hosts whose name has moved to another machine since their facts were cached. */
  readonly staleFacts = new Set<string>();
  /** Where SSH last went for each host that has been unlisted. */
  readonly formerSshHosts = new Map<string, string>();
  readonly drained = new Set<string>();
  readonly wiped = new Set<string>();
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
    const { cluster, down } = start;
    this.cluster = cluster;
    this.noProxySource = cluster;
    this.down = new Set(down);
    this.nodes = {
      'control-plane': new Set(cluster.roles['control-plane']),
      worker: new Set(cluster.roles.worker),
      'calico-rr': new Set(cluster.roles['calico-rr']),
    };
    for (const host of cluster.roles['control-plane']) {
      this.apiServers.set(host, cluster.machine(host));
      this.kubeadmFiles.set(host, cluster);
    }
    this.etcd = new Membership(startingMembers(start));
    this.eventsEtcd = new Membership(cluster.settings.eventsCluster ? listedMembers(start) : []);
    this.assumedHealthy = new Set(
      listedMembers(start).flatMap(({ machine: { host } }) =>
        start.seenHealthy?.has(host) ? [] : (this.etcd.find(host) ?? []),
      ),
    );
    for (const host of this.etcd.notRunning) this.down.add(host);
    this.everSeen = [...this.apiServers.values(), ...this.etcd.members.map((one) => one.machine)];
  }

  holds(host: string, role: Role): boolean {
    return role === 'etcd' ? this.etcd.find(host) !== undefined : this.nodes[role].has(host);
  }

  hasNode(host: string): boolean {
    return NODE_ROLES.some((role) => this.nodes[role].has(host));
  }

  record(happening: Happening): void {
    this.events.push({ ...happening, step: this.step! });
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
      (host) => !this.down.has(host) && !away.apiServers?.includes(host),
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
