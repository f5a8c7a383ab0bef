import type { Position } from './inventory';
import type { Role } from './roles';
import type { SourceFile } from './source';
import type { ValueMap } from './value';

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

/** What a change's operations ask for, host by host. */
export interface Intent {
  arrivals: Arrival[];
  departures: Departure[];
  /** Hosts asked to join under a name that is in use at that moment. No step adds them. */
  takenNames: string[];
  /** Hosts to move to the front of their groups, in turn. */
  leaders: string[];
}

export const NO_INTENT: Intent = { arrivals: [], departures: [], takenNames: [], leaders: [] };

export function hasCoreRole({ roles }: { roles: readonly Role[] }): boolean {
  return roles.includes('control-plane') || roles.includes('etcd');
}
