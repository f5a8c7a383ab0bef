// Plans each cluster of a git repository that differs from the base.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import type { ClusterReview } from '@/lib/core/carry';
import { compareInventories } from '@/lib/core/inventory';
import { InputError, type Plan } from '@/lib/core/model';
import { buildPlanTo } from '@/lib/core/plan';
import type { LoadedInventory } from '../read-files';
import { Repository } from './git';
import { Tree } from './tree';

export interface DiffOptions {
  base: string;
  kubespray?: string;
  treatAs?: string;
  profile?: string;
}

interface Comparison {
  base: Tree;
  head: Tree;
  /** The files that the base has changed since the branch left it. */
  movedOn: ReadonlySet<string>;
  /** Whether the branch changes a file in that hosts file's folder. */
  isTouched(hostsFile: string): boolean;
  options: DiffOptions;
}

/** A cluster's hosts file at the base and now. */
interface Pair {
  was?: string;
  is?: string;
}

/** A hosts file that is renamed within its folder is the same cluster. */
function pairsOf({ base, head }: Comparison): Pair[] {
  const [old, next] = [base.hostsFiles(), head.hostsFiles()];
  // One that an edit has ruined no longer looks like an inventory.
  const present = [...new Set([...next, ...old.filter((path) => head.has(path))])].sort();
  const gone = new Set(old.filter((path) => !head.has(path)));
  const pairs = present.map((is): Pair => {
    if (old.includes(is)) return { was: is, is };
    const was = [...gone].find((path) => dirname(path) === dirname(is));
    if (was !== undefined) gone.delete(was);
    return { was, is };
  });
  return [...pairs, ...[...gone].map((was) => ({ was }))];
}

function attempt<Result>(work: () => Result): Result | InputError {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

function planOf(
  { base, head, options }: Comparison,
  start: LoadedInventory,
  end: LoadedInventory,
): Plan {
  const tag = options.kubespray ?? head.tagOf(end);
  if (tag === undefined) {
    const cause =
      'no Kubespray tag is named for this cluster. Set kubespray: in its quorate.yml, or pass --kubespray';
    throw new InputError({ file: end.hostsPath, cause });
  }
  return buildPlanTo({
    inventory: start.inventory,
    target: end.inventory,
    tag,
    formerTag: options.kubespray ? undefined : base.tagOf(start),
    treatAs: options.treatAs,
    inventoryPath: start.inventory.profile?.inventoryPath ?? end.hostsPath,
  }).plan;
}

/** Undefined where the cluster is as it was. */
function reviewOf(comparison: Comparison, { was, is }: Pair): ClusterReview | undefined {
  const { base, head, movedOn, options } = comparison;
  const name = (is ?? was)!;
  const review: ClusterReview = { name, problems: [], remarks: [], pathOf: (file) => file };
  if (is === undefined)
    return { ...review, remarks: ['The inventory is deleted. That takes nothing off its hosts.'] };
  const end = attempt(() => head.load(is, options.profile));
  const start = was === undefined ? undefined : attempt(() => base.load(was, options.profile));
  if (end instanceof InputError) {
    // A fault that the branch did not bring is not its to fix.
    const isOld = start instanceof InputError && start.message === end.message;
    return isOld && !comparison.isTouched(name) ? undefined : { ...review, problems: end.problems };
  }
  if (start === undefined)
    return {
      ...review,
      remarks: ['The inventory is new, so there is no cluster to change. quorate check judges it.'],
    };
  if (start instanceof InputError) {
    const cause = `the base cannot be read, so there is nothing to plan from. Merge the repair on its own (${start.problems[0]!.cause})`;
    return { ...review, problems: [{ file: name, cause }] };
  }
  const isSame = compareInventories(start.inventory, end.inventory).identical;
  if (isSame && (options.kubespray || base.tagOf(start) === head.tagOf(end))) return undefined;

  const plan = attempt(() => planOf(comparison, start, end));
  const pathOf = (file: string): string =>
    file === start.inventory.source.hostsFile ? name : end.pathOf(file);
  if (plan instanceof InputError) {
    const problems = plan.problems.map((one) => ({
      ...one,
      file: one.file && one.file !== name ? pathOf(one.file) : name,
    }));
    return { ...review, problems };
  }
  const isBehind = start.inventory.source.files.some(({ path }) => movedOn.has(start.pathOf(path)));
  const remark = `${options.base} has changed this cluster since the branch left it. Rebase before you rely on this plan.`;
  return { ...review, plan, pathOf, remarks: isBehind ? [remark] : [] };
}

export function reviewClusters(given: DiffOptions): ClusterReview[] {
  const repository = new Repository();
  const tip = repository.commitOf(given.base);
  const fork = repository.forkPoint(tip);
  const scratch = mkdtempSync(join(tmpdir(), 'quorate-diff-'));
  try {
    const base = new Tree(repository.copyOut(fork, scratch), repository.filesAt(fork));
    const fromTop = given.profile && relative(repository.top, given.profile);
    const profile = fromTop && (base.has(fromTop) ? fromTop : resolve(given.profile!));
    const touched = repository.changedBetween(fork);
    const comparison: Comparison = {
      base,
      head: new Tree(repository.top, repository.files()),
      movedOn: new Set(repository.changedBetween(fork, tip)),
      isTouched: (hostsFile) =>
        touched.some((path) => !relative(dirname(hostsFile), path).startsWith('..')),
      options: { ...given, profile },
    };
    return pairsOf(comparison).flatMap((pair) => reviewOf(comparison, pair) ?? []);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
