import type { DraftCheck, DrawnPlan } from '@/lib/contract/changes';
import type { ApiProblem } from '@/lib/contract/common';
import type { Draft, DraftStepOf } from '@/lib/contract/draft';
import { generatedIdOf } from '@/lib/contract/draft-steps';
import { Secrets } from '@/lib/core/inventory';
import { InputError, type Plan, type PlanRequest, type PlanResult } from '@/lib/core/model';
import { parseChange } from '@/lib/core/plan';
import { quorumTimelineSvg } from '@/lib/core/render';
import { loadChange, type ChangeRow } from '../changes/store';
import { loadInventory, type StoredRevision } from '../clusters/inventories';
import { clusterRequest } from '../clusters/request';
import { startingPoint } from '../repository/starting-point';
import { clusterDurations } from '../runs/durations';
import { standingFor } from '../review/standing-acknowledgements';
import { inWorker } from '../worker/jobs';
import { baseInventories, openDraft } from './bases';
import { revealDraft, type StoredDraft } from './concealment';
import { hostListWarnings } from './operations';
import { planOnce } from './plan-cache';
import { rebaseHosts } from './rebase-hosts';
import { ownStepIds, toChange } from './to-change';

export interface PlannedDraft {
  result: PlanResult | null;
  problems: ApiProblem[];
  /** The inventory revision that it was planned against. */
  base: StoredRevision;
  draft: Draft;
}

export interface DraftPlanner {
  request: Omit<PlanRequest, 'change'>;
  stored: StoredDraft;
  /** Plans the draft, with these fields in place of its own. */
  plan(edit?: Partial<Draft>): PlannedDraft;
}

/** Plans any number of variants of a draft against the cluster as it is at this moment. */
export async function draftPlanner(row: ChangeRow, opened?: StoredDraft): Promise<DraftPlanner> {
  const { cluster } = row;
  let stored = opened ?? (await openDraft(row));
  const bases = await baseInventories(cluster.id, stored.draft);
  const { request: live, revision, key: liveKey } = await clusterRequest(cluster);
  const { base, key, problem, ...inventories } = await startingPoint(row, stored.draft, revision);
  const hasTarget = inventories.target !== undefined;
  const durations = await clusterDurations(cluster.id);
  const request = {
    ...live,
    ...inventories,
    inventoryPath: cluster.inventoryPath,
    durations,
    isShared: true,
  };

  function hostsText({ hosts, base: number = base.number }: DraftStepOf<'hosts'>): string {
    const written = bases.get(number);
    const rebased = written && rebaseHosts(hosts, written, request.inventory);
    if (rebased !== undefined) return rebased;
    throw new InputError({
      cause: `Your hosts file was made from revision ${number} of the inventory, and cannot be merged with revision ${base.number}: it would undo what has changed since. Delete the step, and make the edit again.`,
    });
  }

  /** A cause may quote what was typed, and a viewer reads it. */
  function masked(problems: ApiProblem[]): ApiProblem[] {
    if (problems.length === 0) return problems;
    const secrets = new Secrets([request.inventory, request.target ?? []].flat(), {
      others: Object.values(stored.secrets),
    });
    return problems.map((problem) => ({ ...problem, cause: secrets.mask(problem.cause) }));
  }

  function plan(edit: Partial<Draft> = {}): PlannedDraft {
    const draft = revealDraft({ ...stored, draft: { ...stored.draft, ...edit } });
    if (problem) return { result: null, problems: [{ cause: problem }], base, draft };
    const { change, problems, locate } = toChange(draft, { hostsText, hasTarget });
    if (!change) return { result: null, problems: masked(problems), base, draft };
    try {
      const result = planOnce(liveKey + key + JSON.stringify(durations), {
        ...request,
        change: parseChange(change, { hasTarget }),
      });
      return { result, problems, base, draft };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return {
        result: null,
        problems: masked([...error.problems.map(locate), ...problems]),
        base,
        draft,
      };
    }
  }

  // A list that does not say what it was written for is taken to be for today's steps. If it names
  // others, which of today's were deleted is not known, so all of them come in.
  const listed = stored.draft.steps?.flatMap((step) => generatedIdOf(step) ?? []) ?? [];
  if (listed.length > 0 && !stored.draft.stepsWrittenFor) {
    const order = plan({ steps: null }).result?.generatedOrder;
    const stepsWrittenFor = order && (listed.every((id) => order.includes(id)) ? order : listed);
    stored = { ...stored, draft: { ...stored.draft, stepsWrittenFor } };
  }
  return { request, stored, plan };
}

export async function planDraft(row: ChangeRow): Promise<PlannedDraft> {
  return (await draftPlanner(row)).plan();
}

export function drawn(plan: Plan): DrawnPlan {
  return { plan, timelineSvg: quorumTimelineSvg(plan) };
}

async function checkStored(changeId: string): Promise<DraftCheck> {
  const row = await loadChange(changeId);
  const { result, problems, draft, base } = await planDraft(row);
  return {
    version: row.draftVersion,
    problems,
    warnings: result ? hostListWarnings(draft) : [],
    result: result && drawn(result.plan),
    standing: result
      ? await standingFor(row.clusterId, result.plan.findings, async () => [
          (await loadInventory(base)).source,
          result.finalInventory.source,
        ])
      : [],
    omittedSteps: result?.omittedSteps ?? [],
    generatedOrder: result?.generatedOrder ?? [],
    generatedCommands: Object.fromEntries(result?.generatedCommands ?? []),
    inventoryRevision: base.number,
    ownStepIds: Object.fromEntries(ownStepIds(draft)),
  };
}

const checkInWorker = inWorker('checkDraft', checkStored);

/** A draft that outruns its worker's budget is one more draft with a problem, and its page opens. */
export async function checkDraft(changeId: string): Promise<DraftCheck> {
  try {
    return await checkInWorker(changeId);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { draftVersion, cluster } = await loadChange(changeId);
    return {
      version: draftVersion,
      problems: error.problems,
      result: null,
      omittedSteps: [],
      generatedOrder: [],
      generatedCommands: {},
      inventoryRevision: cluster.revision,
      ownStepIds: {},
    };
  }
}
