// Turns the planner's inventory edits into a way that ends in the target's own bytes.
import {
  describeCluster,
  isSettingsFile,
  pinnedName,
  readInventory,
  sameValue,
} from '../../inventory';
import {
  ROLES,
  type Cluster,
  type DraftStep,
  type Intent,
  type Inventory,
  type SourceFile,
} from '../../model';

type InventoryStep = Extract<DraftStep, { kind: 'inventory' }>;

const byPath = ({ source }: Inventory): Map<string, SourceFile> =>
  new Map(source.files.map((file) => [file.path, file]));

const isSameFile = (one?: SourceFile, other?: SourceFile): boolean =>
  one?.text === other?.text && one?.encoding === other?.encoding;

function differingPaths(one: Inventory, other: Inventory): string[] {
  const [old, next] = [byPath(one), byPath(other)];
  const paths = new Set([...old.keys(), ...next.keys()]);
  return [...paths].filter((path) => !isSameFile(old.get(path), next.get(path)));
}

/** Under the present name, the edit reads as a diff and the commands' `-i` stays right. */
export function underPresentName(
  target: Inventory,
  { source: { hostsFile } }: Inventory,
): Inventory {
  const { source } = target;
  const extension = (path: string): string => /\.\w+$/.exec(path)?.[0] ?? '';
  if (source.hostsFile === hostsFile || extension(source.hostsFile) !== extension(hostsFile))
    return target;
  const files = source.files.map((file) =>
    file.path === source.hostsFile ? { ...file, path: hostsFile } : file,
  );
  return readInventory({ hostsFile, files });
}

/** The target's variable files take effect with the first edit, but for those that come and go with a host. */
function earlyPaths(
  start: Inventory,
  target: Inventory,
  { arrivals, departures }: Intent,
): string[] {
  const pathsOf = (files: readonly { path: string }[] = []): string[] =>
    files.map(({ path }) => path);
  const movers = [...departures, ...arrivals.filter(({ host }) => !start.hosts.has(host))];
  const dissolved = [...start.groups.keys()].filter((group) => !target.members.get(group)?.length);
  const held = new Set([
    ...[start, target].map(({ source }) => source.hostsFile),
    ...movers.flatMap(({ host }) =>
      [start, target].flatMap((one) => pathsOf(one.hostVarFiles.get(host))),
    ),
    ...dissolved.flatMap((group) => pathsOf(start.groupVarFiles.get(group))),
    ...pathsOf(start.extraVarFiles).filter((path) => !byPath(target).has(path)),
  ]);
  return differingPaths(start, target).filter((path) => !held.has(path) && !isSettingsFile(path));
}

function withFilesOf(
  target: Inventory,
  paths: string[],
  start: Inventory,
  edited: Inventory,
): Inventory {
  if (paths.length === 0) return edited;
  const [original, wanted, files] = [byPath(start), byPath(target), byPath(edited)];
  // A file that the planner has edited keeps that edit until the end.
  for (const path of paths.filter((one) => isSameFile(original.get(one), files.get(one)))) {
    if (wanted.has(path)) files.set(path, wanted.get(path)!);
    else files.delete(path);
  }
  return readInventory({ hostsFile: edited.source.hostsFile, files: [...files.values()] });
}

/** Whether the commands after this edit, which were written for its result, suit the target as well. */
function canEndIn(goal: Cluster, { before, after }: InventoryStep): boolean {
  const [from, planned] = [before, after].map((one) => describeCluster(one, goal.release)) as [
    Cluster,
    Cluster,
  ];
  const isAlike = ROLES.every((role) => {
    const [ours, theirs] = [planned.roles[role], goal.roles[role]];
    if (!sameValue(ours.toSorted(), theirs.toSorted())) return false;
    if (role !== 'etcd' && role !== 'control-plane') return true;
    // A member's default name is its position, which must be free when it joins.
    const hasNewcomer = ours.some((host) => !from.roles[role].includes(host));
    return hasNewcomer ? sameValue(ours, theirs) : ours[0] === theirs[0];
  });
  const keepsNames = planned.roles.etcd.every(
    (host) => pinnedName(planned, host) === pinnedName(goal, host),
  );
  return isAlike && keepsNames && after.source.hostsFile === goal.inventory.source.hostsFile;
}

function lastEdit(before: Inventory, after: Inventory): DraftStep {
  return {
    kind: 'inventory',
    before,
    after,
    id: 'adopt',
    task: 'adopt',
    title: 'Bring the inventory to its changed form',
    origin: 'planner',
    phase: 'change',
    where: { on: 'controller' },
    why: 'No playbook follows, so this edit changes nothing on a host. The files are then those of the changed inventory, byte for byte.',
    expected: 'The inventory differs from before by exactly this diff.',
    onFailure: 'If the diff does not apply, the inventory has changed since planning. Plan again.',
    backout: 'Revert the diff.',
    undo: { how: 'by-hand' },
    estimatedMinutes: 2,
  };
}

export function endingIn(
  goal: Cluster,
  start: Inventory,
  intent: Intent,
  planned: readonly DraftStep[],
): DraftStep[] {
  const target = goal.inventory;
  const last = planned.findLast((step) => step.kind === 'inventory');
  // Where the cluster cannot be changed at all, the planner has only advice.
  if (!last && intent.arrivals.length + intent.departures.length > 0) return [...planned];

  const early = earlyPaths(start, target, intent);
  let inForce = start;
  const steps = planned.map((step): DraftStep => {
    if (step.kind !== 'inventory') return step;
    const before = inForce;
    inForce =
      step === last && canEndIn(goal, step)
        ? target
        : withFilesOf(target, early, start, step.after);
    return { ...step, before, after: inForce };
  });
  if (differingPaths(inForce, target).length === 0) return steps;
  const isRenamed = inForce.source.hostsFile !== target.source.hostsFile;
  const place = steps.findLastIndex(({ phase }) => isRenamed || phase !== 'post-check') + 1;
  return steps.toSpliced(place, 0, lastEdit(inForce, target));
}
