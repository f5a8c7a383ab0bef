import type { Meaning } from '../../inventory';
import type { InventoryState, Plan, Unmet } from '../../model';

/** What a plan is made from. */
export interface ClusterBasis {
  checksum: string;
  tag: string;
  treatAs: string | null;
  inventoryPath: string;
  /** How the inventory in force stands to one plan. Without it, the checksums decide. */
  inventoryState?: InventoryState;
}

/** An inventory revision. Those of earlier releases have no `meaning`. */
interface Revision {
  number: number;
  checksum: string;
  meaning: Meaning['values'] | null;
  settings: Meaning['settings'];
  /** The newest revision, up to this one, that a closed change made. */
  lastOutcome: number | null;
}

/** Where a plan starts and ends. */
export interface PlanEnds {
  base: Pick<Revision, 'number' | 'checksum' | 'settings'>;
  startMeaning: Revision['meaning'];
  endMeaning: Revision['meaning'];
  endSettings: Revision['settings'];
}

export function inventoryStateOf(plan: PlanEnds, inForce: Revision): InventoryState {
  const { base } = plan;
  const { checksum, meaning, settings, lastOutcome } = inForce;
  const isAtStart = checksum === base.checksum || (!!meaning && meaning === plan.startMeaning);
  // Where another change has made the same edit, the work is done and must not be done again.
  const isAtEnd = !!meaning && meaning === plan.endMeaning && (lastOutcome ?? 0) <= base.number;
  if (isAtStart && settings === base.settings)
    return checksum === base.checksum ? 'planned' : 'reworded';
  if (isAtEnd && settings === plan.endSettings) return 'edited';
  return isAtStart || isAtEnd ? 'other-profile' : 'other';
}

const describeTag = (tag: string, treatAs?: string | null): string =>
  treatAs ? `${tag} (treated as ${treatAs})` : tag;

export function basisOf({
  inventory,
  kubespray,
}: Pick<Plan, 'inventory' | 'kubespray'>): ClusterBasis {
  const { tag, treatedAs = null } = kubespray.from ?? kubespray;
  return { checksum: inventory.checksum, tag, treatAs: treatedAs, inventoryPath: inventory.path };
}

/** Each way in which the cluster has moved on since the plan was made. `news` says how its inventory has. */
export function staleness(planned: ClusterBasis, now: ClusterBasis, news = ''): Unmet[] {
  const unmet: Unmet[] = [];
  const state = now.inventoryState ?? (planned.checksum === now.checksum ? 'planned' : 'other');
  if (state === 'other-profile') {
    unmet.push({
      code: 'profile-changed',
      cause: `The cluster's run profile or ansible.cfg has changed since this plan's commands were written. Plan it again.`,
    });
  }
  if (state === 'other') {
    unmet.push({
      code: 'inventory-changed',
      cause: `The cluster's inventory has changed since this plan was made${news && `: ${news}`}. Plan it again.`,
    });
  }
  const plannedTag = describeTag(planned.tag, planned.treatAs);
  const currentTag = describeTag(now.tag, now.treatAs);
  if (plannedTag !== currentTag) {
    unmet.push({
      code: 'tag-changed',
      cause: `This plan is for Kubespray ${plannedTag}, and the cluster is now on ${currentTag}. Plan it again.`,
    });
  }
  if (planned.inventoryPath !== now.inventoryPath) {
    unmet.push({
      code: 'path-changed',
      cause: `This plan's commands name ${planned.inventoryPath}, and the inventory is now at ${now.inventoryPath}. Plan it again.`,
    });
  }
  return unmet;
}
