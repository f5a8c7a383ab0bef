import { describeCluster } from '../cluster';
import { withPeerAddress } from '../cluster/machine';
import { editInventory } from '../inventory';
import type { Cluster, Machine, ObservedMember } from '../model/cluster';
import type { DraftStep, StepBody, StepText } from '../model/draft-step';
import { END_OF_OUTPUT, provesAnAbsence, type Expectation } from '../model/expectation';
import type { Intent } from '../model/intent';
import type { InventoryEdit } from '../model/inventory';
import type { Phase, Place } from '../model/plan';
import { allOf, sh, type Shell } from '../render/shell';

export interface PlannerInput {
  cluster: Cluster;
  /** The user's own tag, for which the cluster's release may only stand in. */
  tag: string;
  intent: Intent;
  down: ReadonlySet<string>;
  /** The live member list, by host. */
  observed?: ReadonlyMap<string, ObservedMember>;
  /** The hosts whose Node was seen, and whether it was cordoned. */
  cordons?: ReadonlyMap<string, boolean>;
  inventoryPath: string;
  preview: boolean;
}

export const CONTROLLER: Place = { on: 'controller' };

export function onHosts(...hosts: string[]): Place {
  return { on: 'hosts', hosts };
}

type Text = Omit<StepText, 'origin' | 'phase'>;
export type PlaybookText = Omit<Text, 'where'>;
type CheckText = Omit<Text, 'backout' | 'estimatedMinutes'> & { estimatedMinutes?: number };
type EditText = Pick<Text, 'id' | 'title' | 'why' | 'backout'>;

/** The steps written so far, and what the planner must remember in order to write the next. */
export class Drafting {
  readonly steps: DraftStep[] = [];
  readonly decisions: string[] = [];
  readonly initial: Cluster;
  readonly tag: string;
  readonly intent: Intent;
  readonly observed: ReadonlyMap<string, ObservedMember>;
  readonly cordons: ReadonlyMap<string, boolean>;
  readonly inventoryPath: string;
  phase: Phase = 'pre-check';

  /** The inventory as edited so far. */
  cluster: Cluster;
  /** Hosts that are down and still in the inventory. */
  readonly down: Set<string>;
  /** Hosts that have yet to leave. */
  readonly leaving: Set<string>;
  members: Machine[];
  controlPlanes: Machine[];
  /** The members that the API servers' `--etcd-servers` lists. */
  knownToApiServers: Machine[];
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
    const { cluster, intent, down, inventoryPath, preview } = input;
    this.observed = input.observed ?? new Map();
    this.cordons = input.cordons ?? new Map();
    this.tag = input.tag;
    this.initial = cluster;
    this.cluster = cluster;
    this.intent = intent;
    this.inventoryPath = inventoryPath;
    this.wantsPreview = preview;
    this.down = new Set(down);
    this.leaving = new Set(intent.departures.map(({ host }) => host));
    this.knownToApiServers = cluster.etcdHosts.map((host) => {
      const live = this.observed.get(host);
      return live
        ? withPeerAddress(cluster.machine(host), live.peerAddress)
        : cluster.machine(host);
    });
    this.controlPlanes = cluster.roles['control-plane'].map((host) => cluster.machine(host));
    // A member that someone has already removed by hand needs no second removal.
    const gone = intent.departures.filter(({ memberGone }) => memberGone).map(({ host }) => host);
    this.members = this.knownToApiServers.filter(({ host }) => !gone.includes(host));
    this.knownToProxies = cluster.roles['control-plane'];
    this.joinEndpoints = new Set(cluster.roles['control-plane'].slice(0, 1));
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

  upHosts(machines: readonly Machine[]): string[] {
    return machines.map(({ host }) => host).filter((host) => !this.down.has(host));
  }

  peerAddressOf(host: string): string | null {
    return this.members.find((member) => member.host === host)?.peerAddress ?? null;
  }

  isMember(host: string): boolean {
    return this.members.some((member) => member.host === host);
  }

  decide(reason: string): void {
    if (!this.decisions.includes(reason)) this.decisions.push(reason);
  }

  edit(text: EditText, edits: InventoryEdit[]): void {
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

  check(text: CheckText, command: Shell, expectation: Expectation): void {
    const common = { backout: 'None needed: it only reads.', estimatedMinutes: 1 };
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
    return up.find((host) => !this.leaving.has(host)) ?? order.find((host) => up.includes(host));
  }

  private add(text: Text, body: StepBody): void {
    const uses = (this.idUses.get(text.id) ?? 0) + 1;
    this.idUses.set(text.id, uses);
    const id = uses === 1 ? text.id : `${text.id}~${uses}`;
    this.steps.push({ ...text, ...body, id, origin: 'planner', phase: this.phase });
  }
}
