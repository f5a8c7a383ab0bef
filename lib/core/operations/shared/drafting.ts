import type { Live } from '../../evidence';
import {
  describeCluster,
  editInventory,
  withPeerAddress,
  type EtcdClusterName,
} from '../../inventory';
import {
  AS_LISTED,
  END_OF_OUTPUT,
  hasNoSsh,
  hostsWhose,
  isPartial,
  listed,
  provesAnAbsence,
  stateOf,
  type Cluster,
  type ClusterState,
  type DraftStep,
  type Expectation,
  type Intent,
  type InventoryEdit,
  type Machine,
  type ObservedMember,
  type Phase,
  type Place,
  type StepBody,
  type StepText,
  type VariableEdit,
  type Wave,
} from '../../model';
import { allOf, sh, type Shell } from '../../shell';
import { nothingToUndo, type Backout } from './backout';

export interface PlannerInput {
  cluster: Cluster;
  /** The user's own tag, for which the cluster's release may only stand in. */
  tag: string;
  intent: Intent;
  live: Live;
  down: ReadonlySet<string>;
  /** Hosts whose Node was seen Ready. */
  ready: ReadonlySet<string>;
  /** The live member list, by host. */
  observed?: ReadonlyMap<string, ObservedMember>;
  /** The hosts whose Node was seen, and whether it was cordoned. */
  cordons?: ReadonlyMap<string, boolean>;
  /** Nodes that were seen, and that match no host. */
  strangers?: readonly string[];
  /** Hosts that were seen to run pods which no controller manages. */
  withBarePods?: ReadonlySet<string>;
  state?: ClusterState;
  inventoryPath: string;
  preview: boolean;
}

export const CONTROLLER: Place = { on: 'controller' };

export function onHosts(...hosts: string[]): Place {
  return { on: 'hosts', hosts };
}

interface Text extends Omit<StepText, 'id' | 'task' | 'origin' | 'phase' | 'backout' | 'undo'> {
  task: string;
  /** What sets it apart from other steps of its task, such as a host. */
  about?: string;
  /** Absent where nothing needs undoing. */
  backout?: Backout;
}
export type PlaybookText = Omit<Text, 'where'>;
type CheckText = Omit<Text, 'backout' | 'estimatedMinutes'> & { estimatedMinutes?: number };
type EditText = Pick<Text, 'task' | 'about' | 'title' | 'why' | 'backout'>;

/** The steps written so far, and what the planner must remember in order to write the next. */
export class Drafting {
  readonly steps: DraftStep[] = [];
  readonly decisions: string[] = [];
  readonly initial: Cluster;
  readonly tag: string;
  readonly intent: Intent;
  readonly live: Live;
  readonly ready: ReadonlySet<string>;
  readonly observed: ReadonlyMap<string, ObservedMember>;
  readonly cordons: ReadonlyMap<string, boolean>;
  readonly strangers: readonly string[];
  readonly withBarePods: ReadonlySet<string>;
  readonly state: ClusterState;
  readonly inventoryPath: string;
  phase: Phase = 'pre-check';

  /** The inventory as edited so far. */
  cluster: Cluster;
  /** Hosts that are down and still in the inventory. */
  readonly down: Set<string>;
  /** Hosts that have yet to leave. */
  readonly leaving: Set<string>;
  /** Listed hosts that an earlier run left partly in the cluster, until they have joined or left. */
  readonly partial: Set<string>;
  /** Hosts whose member has yet to be repaired. */
  readonly ailing: Set<string>;
  readonly fenced = new Set<string>();
  /** Hosts under maintenance, on which no other host's command should run. */
  busy: ReadonlySet<string> = new Set();
  wave: Wave | undefined;
  waveCount = 0;
  /** Members that the member list showed as unstarted. */
  readonly neverStarted = new Set<string>();
  members: Machine[];
  eventsMembers: Machine[];
  /** Those that have an API server. */
  controlPlanes: Machine[];
  /** The members that the API servers' `--etcd-servers` lists. */
  knownToApiServers: Machine[];
  /** It may list others too. */
  apiServersNameALeaver = false;
  /** The control planes that the workers' proxies list. */
  knownToProxies: readonly string[];
  /** They also list one that has left, whose name a newcomer may have taken at another address. */
  proxiesNameALeaver = false;
  /** The control planes whose address a join ConfigMap may hold. */
  readonly joinEndpoints: Set<string>;
  hasFreshFacts = false;
  /** The hosts on which a step has downloaded etcd. */
  readonly hasEtcdDownload = new Set<string>();
  /** What the next `cluster.yml` has to bring in line with the inventory. */
  readonly unapplied = new Set<'order' | 'control-plane' | 'etcd'>();
  wantsPreview: boolean;

  private readonly idUses = new Map<string, number>();

  constructor(input: PlannerInput) {
    const { cluster, intent, down, inventoryPath, preview, state = AS_LISTED } = input;
    this.state = state;
    this.live = input.live;
    this.ready = input.ready;
    this.ailing = new Set(intent.repairs);
    this.strangers = input.strangers ?? [];
    this.withBarePods = input.withBarePods ?? new Set();
    this.observed = input.observed ?? new Map();
    for (const [host, { name }] of this.observed) if (name === '') this.neverStarted.add(host);
    this.cordons = input.cordons ?? new Map();
    this.tag = input.tag;
    this.initial = cluster;
    this.cluster = cluster;
    this.intent = intent;
    this.inventoryPath = inventoryPath;
    this.wantsPreview = preview;
    this.down = new Set(down);
    this.leaving = new Set(intent.departures.map(({ host }) => host));
    this.partial = hostsWhose(state, isPartial);
    const etcdHosts = cluster.etcdHosts.map((host) => this.initialMember(host));
    // A member that someone has already removed by hand needs no second removal.
    const gone = [
      ...intent.departures.filter(({ memberGone }) => memberGone).map(({ host }) => host),
      ...intent.repairs.filter((host) => input.live.etcd.unjoined.includes(host)),
    ];
    this.members = etcdHosts.filter(
      ({ host }) => !gone.includes(host) && stateOf(state, host).member !== 'absent',
    );
    this.eventsMembers = etcdHosts.filter(
      ({ host }) => stateOf(state, host).eventsMember !== 'absent',
    );
    this.controlPlanes = cluster.roles['control-plane']
      .filter((host) => down.has(host) || (stateOf(state, host).node ?? 'up') === 'up')
      .map(cluster.machine);
    const isAnnounced = (host: string): boolean => !state.unannounced.includes(host);
    this.knownToApiServers = etcdHosts.filter(({ host }) => isAnnounced(host));
    this.knownToProxies = cluster.roles['control-plane'].filter(isAnnounced);
    this.joinEndpoints = new Set([
      ...cluster.roles['control-plane'].slice(0, 1),
      ...state.joinEndpoints,
    ]);
  }

  get hasNoSsh(): boolean {
    return hasNoSsh(this.initial.inventory);
  }

  /** Where to run kubectl: a control plane that is up and, if there is one, staying. */
  get kubectlHost(): string {
    return (
      this.steadiest(this.controlPlanes, this.cluster.roles['control-plane']) ??
      this.initial.roles['control-plane'][0]!
    );
  }

  get etcdHost(): string {
    return this.steadiest(this.members, this.cluster.etcdHosts) ?? this.initial.etcdHosts[0]!;
  }

  /** With the peer address that was seen, where that differs from the inventory's. */
  initialMember(host: string): Machine {
    const [machine, seen] = [this.initial.machine(host), this.observed.get(host)];
    return seen ? withPeerAddress(machine, seen.peerAddress) : machine;
  }

  /** Someone cordoned it on purpose, and not an earlier run. */
  wasCordoned(host: string): boolean {
    return this.cordons.get(host) === true && !stateOf(this.state, host).cordoned;
  }

  /** The hosts that are still listed, and that answer. */
  withoutTheDown(hosts: readonly string[]): string[] {
    const down = hosts.filter((host) => this.down.has(host));
    if (down.length > 0) this.decide(`Left out, as down: ${listed(down)}.`);
    return hosts.filter((host) => !this.down.has(host) && this.cluster.rolesOf(host).length > 0);
  }

  upHosts(machines: readonly Machine[]): string[] {
    return machines.map(({ host }) => host).filter((host) => !this.down.has(host));
  }

  membersOf(which: EtcdClusterName): Machine[] {
    return which === 'main' ? this.members : this.eventsMembers;
  }

  /** It was added, and has not been seen to start. */
  isUnstarted(host: string, which: EtcdClusterName): boolean {
    const stated = stateOf(this.state, host)[which === 'main' ? 'member' : 'eventsMember'];
    const wasSeenSo = (this.down.has(host) || this.ailing.has(host)) && this.neverStarted.has(host);
    return wasSeenSo || (this.partial.has(host) && stated === 'down');
  }

  addMembers(hosts: readonly string[]): void {
    const withThem = (members: Machine[]): Machine[] => [
      ...members.filter(({ host }) => !hosts.includes(host)),
      ...hosts.map(this.cluster.machine),
    ];
    this.members = withThem(this.members);
    this.eventsMembers = withThem(this.eventsMembers);
  }

  peerAddressOf(host: string, which: EtcdClusterName = 'main'): string | null {
    return this.membersOf(which).find((member) => member.host === host)?.peerAddress ?? null;
  }

  isMember(host: string): boolean {
    return this.members.some((member) => member.host === host);
  }

  decide(reason: string): void {
    if (!this.decisions.includes(reason)) this.decisions.push(reason);
  }

  edit(text: EditText, edits: (InventoryEdit | VariableEdit)[]): void {
    const before = this.cluster.inventory;
    const after = editInventory(before, edits);
    this.cluster = describeCluster(after, this.cluster.release);
    const common = {
      where: CONTROLLER,
      expected: 'The inventory differs from before by exactly this diff.',
      onFailure:
        'If the diff does not apply, the inventory has changed since planning. Plan again.',
      estimatedMinutes: 2,
    };
    this.add({ ...common, ...text }, { kind: 'inventory', before, after, edits });
  }

  playbook(text: PlaybookText, argv: string[]): void {
    this.add({ ...text, where: CONTROLLER }, { kind: 'playbook', argv });
  }

  command(text: Text, command: Shell): void {
    this.add(text, { kind: 'command', command: command.text });
  }

  /** The team's own shell text, which is judged and run as an author's step is. */
  ownCommand(text: Text, command: Shell): void {
    this.add(text, { kind: 'command', command: command.text }, 'author');
  }

  check(text: CheckText, command: Shell, expectation: Expectation): void {
    const common = { backout: nothingToUndo('None needed: it only reads.'), estimatedMinutes: 1 };
    // Output that was cut short would look like the absence that the check is after.
    const isMarked = provesAnAbsence(expectation);
    const whole = isMarked ? allOf([command, sh`echo ${END_OF_OUTPUT}`]) : command;
    const expected = text.expected + (isMarked ? ` The last line is "${END_OF_OUTPUT}".` : '');
    this.add({ ...common, ...text, expected }, { kind: 'check', command: whole.text, expectation });
  }

  manual(text: Omit<Text, 'where'>): void {
    this.add({ ...text, where: { on: 'person' } }, { kind: 'manual' });
  }

  /** Where all are leaving, the inventory's first is the one that the planner keeps for last. */
  private steadiest(machines: readonly Machine[], order: readonly string[]): string | undefined {
    const up = this.upHosts(machines);
    const isSteady = (host: string): boolean =>
      ![this.leaving, this.busy, this.ailing].some((set) => set.has(host));
    return up.find(isSteady) ?? order.find((host) => up.includes(host));
  }

  private add(
    { about, backout = nothingToUndo(), ...text }: Text,
    body: StepBody,
    origin: DraftStep['origin'] = 'planner',
  ): void {
    const name = about === undefined ? text.task : `${text.task}:${about}`;
    const uses = (this.idUses.get(name) ?? 0) + 1;
    this.idUses.set(name, uses);
    const id = uses === 1 ? name : `${name}~${uses}`;
    const undoing = { backout: backout.says, undo: backout.undo };
    this.steps.push({
      ...text,
      ...body,
      ...undoing,
      id,
      origin,
      phase: this.phase,
      ...(this.wave && { wave: this.wave }),
    });
  }
}
