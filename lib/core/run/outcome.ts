// The inventory that says what really happened.
import { keptByRebuild } from '../intent/rebuild';
import { editInventory } from '../inventory';
import type { Inventory, InventoryEdit } from '../model/inventory';
import type { Move, RunProgress } from '../model/run';
import type { Unmet } from '../model/workflow';
import { agree, listed } from '../text/words';
import { withoutHosts } from './deferral';
import type { KnownMove } from './moves';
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

/** Joins what the run shows with what a person says. A person's word wins: they can look. */
export function settleMoves(
  known: readonly KnownMove[],
  stated: readonly Move[],
): { moves: Move[]; unmet: Unmet[] } {
  const same =
    (a: Omit<Move, 'happened'>) =>
    (b: Omit<Move, 'happened'>): boolean =>
      a.host === b.host && a.move === b.move;
  const answers = known.map((one) => ({
    ...one,
    happened: stated.findLast(same(one))?.happened ?? one.happened,
  }));
  const hostsWhere = (test: (one: KnownMove) => boolean): string[] =>
    answers.filter(test).map(({ host }) => host);

  const strays = stated.filter((one) => !known.some(same(one))).map(({ host }) => host);
  const unknown = hostsWhere(({ happened }) => happened === null);
  const stayed = new Set(
    hostsWhere(({ move, happened }) => move === 'leave' && happened === false),
  );
  const twice = hostsWhere(
    ({ host, move, happened }) => move === 'join' && !!happened && stayed.has(host),
  );
  const faults: [string, string[], string][] = [
    ['no-such-move', strays, `The plan does not move ${listed(strays)} in that way.`],
    [
      'unknown-outcome',
      unknown,
      `No check shows what became of ${listed(unknown)}. Look at the cluster, and say whether ${agree(unknown, 'it', 'each')} joined or left.`,
    ],
    ['impossible-outcome', twice, `${listed(twice)} cannot have joined again without having left.`],
  ];
  return {
    moves: answers.map(({ host, move, happened }) => ({ host, move, happened: happened === true })),
    unmet: faults
      .filter(([, hosts]) => hosts.length > 0)
      .map(([code, , cause]) => ({ code, cause })),
  };
}

/** For each host that the plan moves, the inventory whose entry for it is the true one, if any. */
function trueEntries(
  moves: readonly Move[],
  inventories: RunInventories,
): Map<string, Inventory | null> {
  const entries = new Map<string, Inventory | null>();
  for (const { host } of moves)
    entries.set(host, inventories.base.hosts.has(host) ? inventories.base : null);
  const final = finalOf(inventories);
  for (const kind of ['leave', 'join']) {
    for (const { host, move, happened } of moves) {
      if (move !== kind || !happened) continue;
      // A host may give up one role and keep another.
      const isRebuilt =
        move === 'leave' && moves.some((one) => one.host === host && one.move === 'join');
      entries.set(host, final.hosts.has(host) && !isRebuilt ? final : null);
    }
  }
  return entries;
}

function signature(inventory: Inventory | null, host: string): string | undefined {
  const entry = inventory?.hosts.get(host);
  if (!entry) return undefined;
  const { vars, files } = keptByRebuild(inventory!, host);
  const address = ['ansible_host', 'ip', 'access_ip'].map((name) => String(vars.get(name)));
  return JSON.stringify([entry.groups.toSorted(), address, files.map(({ path }) => path)]);
}

/**
 * The newest inventory of the run that lists exactly the hosts that are in the cluster, so that its
 * bytes are ones that were approved. Where none does, the newest is edited until it does.
 */
export function outcomeInventory(
  progress: RunProgress,
  moves: readonly Move[],
  inventories: RunInventories,
): Inventory {
  const entries = [...trueEntries(moves, inventories)];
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
    if (!truth) return [];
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
