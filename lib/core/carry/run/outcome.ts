// The inventory that says what really happened.
import { editInventory } from '../../inventory';
import { runsPlaybook, type Inventory, type InventoryEdit, type RunProgress } from '../../model';
import { keptByRebuild } from '../../operations';
import { withoutHosts } from './deferral';
import { stepsThatRan, type EndedRun } from './ended';
import { isSettled } from './steps';

export interface RunInventories {
  base: Inventory;
  /** After each of the plan's inventory steps, by its `id`, in the plan's order. */
  steps: ReadonlyMap<string, Inventory>;
}

export const finalOf = ({ base, steps }: RunInventories): Inventory =>
  [...steps.values()].at(-1) ?? base;

/** Each inventory that the controller has held so far, oldest first, without deferrals. */
function inventoriesSoFar(progress: RunProgress, { base, steps }: RunInventories): Inventory[] {
  const made = progress.steps.filter(isSettled).flatMap(({ step }) => steps.get(step.id) ?? []);
  return [base, ...made];
}

/** What the controller holds once every finished edit and every deferral is made. */
export function controllerInventory(progress: RunProgress, inventories: RunInventories): Inventory {
  return withoutHosts(inventoriesSoFar(progress, inventories).at(-1)!, progress.deferred);
}

/** For each host that the plan moves, the inventory whose entry for it is the true one, if any. */
function trueEntries(
  { plan, occupants }: EndedRun,
  inventories: RunInventories,
): [string, Inventory | null][] {
  const final = finalOf(inventories);
  const joining = new Set(plan.hosts.joining);
  return [...occupants].map(([host, { machine }]) => {
    if (machine === 'old') return [host, inventories.base];
    // A host may give up one role and keep another.
    return [host, machine === 'new' || !joining.has(host) ? final : null];
  });
}

function signature(inventory: Inventory | null, host: string): string | undefined {
  const entry = inventory?.hosts.get(host);
  if (!entry) return undefined;
  const { vars, files } = keptByRebuild(inventory!, host);
  const address = ['ansible_host', 'ip', 'access_ip'].map((name) => String(vars.get(name)));
  return JSON.stringify([entry.groups.toSorted(), address, files.map(({ path }) => path)]);
}

/**
 * The newest inventory of the run that lists exactly the hosts that are in the cluster, if only
 * in part, so that its bytes are ones that were approved. Where none does, the newest is edited until it does.
 */
export function outcomeInventory(run: EndedRun, inventories: RunInventories): Inventory {
  const { plan, progress } = run;
  // Until the upgrade has begun, the new version is only written down.
  const isUnapplied =
    plan.steps.some(({ task }) => task === 'write-version') &&
    !stepsThatRan(run).some(({ step }) => runsPlaybook(step, 'upgrade'));
  if (isUnapplied) return inventories.base;
  const entries = trueEntries(run, inventories);
  const wrongIn = (inventory: Inventory): typeof entries =>
    entries.filter(([host, truth]) => signature(inventory, host) !== signature(truth, host));
  const candidates = [
    ...inventoriesSoFar(progress, inventories),
    controllerInventory(progress, inventories),
  ];
  const fitting = candidates.findLast((inventory) => wrongIn(inventory).length === 0);
  if (fitting) return fitting;

  const newest = candidates.at(-1)!;
  const wrong = wrongIn(newest);
  const additions = wrong.flatMap(([host, truth]): InventoryEdit[] => {
    if (!truth?.hosts.has(host)) return [];
    const { vars, files } = keptByRebuild(truth, host);
    const { groups } = truth.hosts.get(host)!;
    return [{ op: 'add-host', host, groups, position: 'last', vars, varsFiles: files }];
  });
  const cleared = withoutHosts(
    newest,
    wrong.map(([host]) => host),
  );
  return additions.length > 0 ? editInventory(cleared, additions) : cleared;
}
