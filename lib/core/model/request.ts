import type { Change } from './change';
import type { Judgement } from './finding';
import type { Inventory } from './inventory';
import type { Plan, Topology } from './plan';
import type { Role } from './roles';
import type { InventorySource } from './source';

export interface ClusterRequest {
  inventory: Inventory;
  /** An exact Kubespray tag. */
  tag: string;
  /** A known tag whose facts stand in for `tag`. */
  treatAs?: string;
}

export interface PlanRequest extends ClusterRequest {
  change: Change;
  /** What follows `-i`, as seen from the root of the Kubespray checkout. */
  inventoryPath: string;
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

export interface EtcdMemberReport {
  /** Hex. Null until it has been observed. */
  id: string | null;
  name: string | null;
  peerUrl: string | null;
  host: string | null;
  health: 'healthy' | 'unhealthy' | 'unknown';
}

export interface ClusterReport extends Judgement {
  hosts: HostReport[];
  topology: Topology;
  etcd: {
    deployment: string | null;
    members: EtcdMemberReport[];
    quorum: number;
    /** If every member is healthy. */
    tolerated: number;
  };
}
