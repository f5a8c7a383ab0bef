import {
  describeCluster,
  diffInventories,
  editInventory,
  findRelease,
  inventoryChecksum,
} from '../../inventory';
import {
  agree,
  listed,
  type Deferral,
  type EventOf,
  type Inventory,
  type Plan,
  type RunProgress,
  type Step,
} from '../../model';
import { batchOf } from './retry';
import { isSettled, joiningWorkers } from './steps';

/**
 * The workers that the run can go on without. A later inventory edit was approved for a cluster
 * that has them, and an author's own command may name them anywhere, so either rules this out.
 */
export function deferrableHosts(plan: Plan, progress: RunProgress): string[] {
  const ahead = progress.steps.filter((one) => !isSettled(one));
  const isOpen = ahead.every(
    ({ step }) =>
      step.kind === 'manual' || (step.kind !== 'inventory' && step.origin === 'planner'),
  );
  // Only a playbook's limit can be narrowed.
  if (!isOpen || ahead.length === 0 || plan.nodeJobs) return [];
  // Without its canary, a whole batch would be the first to try.
  const batches = progress.steps.filter(
    (one) => one.state !== 'skipped' && !one.step.optional && batchOf(plan, one).length > 0,
  );
  const [canary, held] = batches;
  const spared = canary && held?.awaitsGo ? batchOf(plan, canary) : [];
  const isOut = new Set([...progress.deferred, ...spared]);
  return joiningWorkers(plan).filter((host) => !isOut.has(host));
}

export function withoutHosts(inventory: Inventory, hosts: readonly string[]): Inventory {
  const present = hosts.filter((host) => inventory.hosts.has(host));
  if (present.length === 0) return inventory;
  return editInventory(
    inventory,
    present.map((host) => ({ op: 'remove-host', host })),
  );
}

/** `inventory` is the controller's at this point of the run. */
export function deferralOf(plan: Plan, inventory: Inventory, hosts: readonly string[]): Deferral {
  const { tag, treatedAs } = plan.kubespray;
  const cluster = describeCluster(inventory, findRelease(tag, treatedAs));
  const after = withoutHosts(inventory, hosts);
  return {
    ...diffInventories(inventory, after, 'viewer'),
    checksum: inventoryChecksum(after.source),
    nodes: hosts.map((host) => cluster.machine(host).nodeName),
  };
}

export function deferralStep({ id, hosts, deferral }: EventOf<'hosts-deferred'>): Step {
  const { patch, masked, checksum } = deferral;
  return {
    kind: 'inventory',
    id: `defer:${id}`,
    title: `Take ${listed(hosts)} out of the inventory`,
    origin: 'planner',
    phase: 'change',
    where: { on: 'controller' },
    why: `${listed(hosts)} ${agree(hosts, 'is', 'are')} deferred. A listed host that is down or has no cached facts stops later playbooks, and the next cluster.yml would install it.`,
    expected: 'The files differ from before by exactly this diff.',
    onFailure: 'Restore the files and make the edit again.',
    backout: 'A follow-up change adds them again.',
    undo: { how: 'by-hand' },
    estimatedMinutes: 2,
    patch,
    masked,
    checksum,
    groups: {},
  };
}
