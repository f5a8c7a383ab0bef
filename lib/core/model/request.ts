import type { Change } from './change';
import type { Observation } from './evidence';
import type { Judgement } from './finding';
import type { Inventory } from './inventory';
import type { EtcdReport, LiveReport } from './live';
import type { Plan, Topology } from './plan';
import type { Role } from './roles';
import type { Durations } from './run';
import type { InventorySource } from './source';

export interface EvidenceRequest {
  /** In any order: the newest of each kind wins. */
  evidence?: readonly Observation[];
  /** An ISO instant. The core has no clock, and without this all evidence counts as stale. */
  now?: string;
  maxEvidenceAgeMinutes?: number;
}

export interface ClusterRequest extends EvidenceRequest {
  inventory: Inventory;
  /** An exact Kubespray tag. */
  tag: string;
  /** A known tag whose facts stand in for `tag`. */
  treatAs?: string;
}

export interface CheckRequest extends ClusterRequest {
  /** What follows `-i` in the changes that fix a drift. The default is the hosts file's name. */
  inventoryPath?: string;
}

export interface PlanRequest extends ClusterRequest {
  change: Change;
  /** The inventory to end in, byte for byte. The operations are then worked out from it. */
  target?: Inventory;
  /** The tag that the repository named before the edit that `target` belongs to. */
  formerTag?: string;
  /** What steps took in this cluster's earlier runs. */
  durations?: Durations;
  /** What follows `-i`, as seen from the root of the Kubespray checkout. */
  inventoryPath: string;
  /** The plan is for readers who may not see the inventory, so its diffs show less. */
  isShared?: boolean;
  /** The files that the change's `inventory` steps name, by the path written there. */
  stepInventories?: ReadonlyMap<string, InventorySource>;
}

export interface PlanResult {
  plan: Plan;
  /** The unmasked inventory after each inventory step, by step `id`. */
  inventories: Map<string, Inventory>;
  finalInventory: Inventory;
  /** The planner's steps that the change's `steps` leave out. */
  omittedSteps: { id: string; title: string }[];
  /** The `id` of each of the planner's steps, left out or not, in the planner's order. */
  generatedOrder: string[];
  /** Their commands before any edit of the author's, by `id`. */
  generatedCommands: Map<string, string | undefined>;
}

export interface HostReport {
  name: string;
  roles: Role[];
  /** The groups that list the host themselves. */
  groups: string[];
  /** The address that other nodes use; null where only the host's own facts would tell. */
  address: string | null;
  sshHost: string | null;
}

export interface ClusterReport extends Judgement {
  hosts: HostReport[];
  topology: Topology;
  etcd: EtcdReport & { deployment: string | null };
  live: LiveReport;
}
