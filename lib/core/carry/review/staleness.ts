import type { Plan, Unmet } from '../../model';

/** What a plan is made from. */
export interface ClusterBasis {
  checksum: string;
  tag: string;
  treatAs: string | null;
  inventoryPath: string;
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
  if (planned.checksum !== now.checksum) {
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
