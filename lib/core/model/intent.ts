import type { Cluster } from './cluster';
import type { Position } from './inventory';
import type { Asked } from './operations';
import type { Role } from './roles';
import type { SourceFile } from './source';
import type { ValueMap } from './value';
import type { Waves } from './waves';

export interface Arrival {
  host: string;
  roles: Role[];
  /** Every group to list the host in, role groups included. */
  groups: string[];
  position: Position;
  /** Given in the change. */
  vars: ValueMap;
  /** What a rebuilt machine keeps from its old entry. */
  kept?: { vars: ValueMap; files: SourceFile[] };
  replaces?: string;
  /** It leaves first, and comes back in these roles. */
  changesRoles?: boolean;
  /** It is listed, and an earlier run joined it in part. */
  resumes?: boolean;
  /** The departure that must come first, and why. */
  waitsFor?: { host: string; reason: 'down' | 'member-gone' | 'name' | 'address' | 'asked' };
}

export interface Departure {
  host: string;
  /** Empty if the inventory gives the host no role, or does not hold it. */
  roles: Role[];
  down: boolean;
  /** It is listed for etcd, and the live member list lacks it. */
  memberGone: boolean;
  /** Its Node is gone already, or no longer Ready, so there is nothing to drain. */
  node?: 'absent' | 'down';
  replacedBy?: string;
  /** The author asked for its replacement to join first. */
  addFirst: boolean;
}

/** An operation whose pattern has been matched. */
export type OnHosts<Name extends 'maintain' | 'label'> = Asked<Name> & { matched: string[] };

export interface Upgrade {
  /** The inventory as the Kubespray release of today reads it. */
  before: Cluster;
  /** Both without a leading `v`. */
  from: string | undefined;
  to: string;
  /** False where an earlier change has upgraded etcd and the control planes. */
  includesCore: boolean;
  workers: string[];
}

/** What a change's operations ask for, host by host. */
export interface Intent {
  arrivals: Arrival[];
  departures: Departure[];
  /** Hosts asked to join under a name that is in use at that moment. No step adds them. */
  takenNames: string[];
  /** Hosts to move to the front of their groups, in turn. */
  leaders: string[];
  /** Hosts whose etcd member is made anew, while their Node stays. */
  repairs: string[];
  maintenance: OnHosts<'maintain'>[];
  labels: OnHosts<'label'>[];
  /** Control planes whose certificates are renewed. */
  renewals: string[];
  upgrade?: Upgrade;
  recovery?: Asked<'recover'>;
  waves: Waves;
  /** What is asked besides joins and removals, a sentence each. */
  summary: string[];
  /** The team's own shell text. */
  typed: string[];
}

export const NO_INTENT: Intent = {
  arrivals: [],
  departures: [],
  takenNames: [],
  leaders: [],
  repairs: [],
  maintenance: [],
  labels: [],
  renewals: [],
  waves: {},
  summary: [],
  typed: [],
};

export function hasCoreRole({ roles }: { roles: readonly Role[] }): boolean {
  return roles.includes('control-plane') || roles.includes('etcd');
}
