// Plans each cluster of a git repository that differs from the base.
import type { ClusterReview } from '@/lib/core/carry';
import { compareInventories } from '@/lib/core/inventory';
import { InputError, type Plan } from '@/lib/core/model';
import { buildPlanTo } from '@/lib/core/plan';
import type { LoadedInventory } from '../read-files';
import {
  attempt,
  compareWithBase,
  pairsOf,
  type Comparison,
  type DiffOptions,
  type Pair,
} from './comparison';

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
    inventoryPath: head.inventoryPathOf(start, end.hostsPath),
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

export function reviewClusters(options: DiffOptions): Promise<ClusterReview[]> {
  return compareWithBase(options, (comparison) =>
    pairsOf(comparison).flatMap((pair) => reviewOf(comparison, pair) ?? []),
  );
}
