import type { Plan } from '../model/plan';
import type { Unmet } from '../model/workflow';

/** What a plan was made from, as the cluster has it now. */
export interface ClusterBasis {
  checksum: string;
  tag: string;
  treatAs: string | null;
  inventoryPath: string;
}

const describeTag = (tag: string, treatAs?: string | null): string =>
  treatAs ? `${tag} (treated as ${treatAs})` : tag;

/** Each way in which the cluster has moved on since the plan was made. */
export function staleness(plan: Pick<Plan, 'inventory' | 'kubespray'>, now: ClusterBasis): Unmet[] {
  const unmet: Unmet[] = [];
  if (plan.inventory.checksum !== now.checksum) {
    unmet.push({
      code: 'inventory-changed',
      cause: "The cluster's inventory has changed since this plan was made. Plan it again.",
    });
  }
  const plannedTag = describeTag(plan.kubespray.tag, plan.kubespray.treatedAs);
  const currentTag = describeTag(now.tag, now.treatAs);
  if (plannedTag !== currentTag) {
    unmet.push({
      code: 'tag-changed',
      cause: `This plan is for Kubespray ${plannedTag}, and the cluster is now on ${currentTag}. Plan it again.`,
    });
  }
  if (plan.inventory.path !== now.inventoryPath) {
    unmet.push({
      code: 'path-changed',
      cause: `This plan's commands name ${plan.inventory.path}, and the inventory is now at ${now.inventoryPath}. Plan it again.`,
    });
  }
  return unmet;
}
