import type { DraftCheck, DrawnPlan } from '@/lib/contract/changes';
import type { ApiProblem } from '@/lib/contract/common';
import type { Draft } from '@/lib/contract/draft';
import { parseChange } from '@/lib/core';
import type { Plan } from '@/lib/core/model/plan';
import { InputError } from '@/lib/core/model/problem';
import type { PlanRequest, PlanResult } from '@/lib/core/model/request';
import { quorumTimelineSvg } from '@/lib/core/render';
import { loadChange, type ChangeRow } from '../changes/store';
import type { ClusterRow, StoredRevision } from '../clusters/inventories';
import { clusterRequest } from '../clusters/request';
import { unseal } from '../encryption';
import { clusterDurations } from '../runs/durations';
import { revealDraft, storedDraftSchema } from './concealment';
import { planOnce } from './plan-cache';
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
  /** `draft` has its secrets revealed. */
  plan(draft: Draft): PlannedDraft;
}

/** Plans any number of drafts against the cluster as it is at this moment. */
export async function draftPlanner(cluster: ClusterRow): Promise<DraftPlanner> {
  const { request: live, revision: base, key } = await clusterRequest(cluster);
  const durations = await clusterDurations(cluster.id);
  const request = { ...live, inventoryPath: cluster.inventoryPath, durations };

  function plan(draft: Draft): PlannedDraft {
    const { change, problems, locate } = toChange(draft);
    if (!change) return { result: null, problems, base, draft };
    try {
      const result = planOnce(key + JSON.stringify(durations), {
        ...request,
        change: parseChange(change),
      });
      return { result, problems, base, draft };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { result: null, problems: [...error.problems.map(locate), ...problems], base, draft };
    }
  }
  return { request, plan };
}

export async function planDraft(row: ChangeRow): Promise<PlannedDraft> {
  return (await draftPlanner(row.cluster)).plan(revealDraft(unseal(row.draft, storedDraftSchema)));
}

export function drawn(plan: Plan): DrawnPlan {
  return { plan, timelineSvg: quorumTimelineSvg(plan) };
}

export async function checkDraft(changeId: string): Promise<DraftCheck> {
  const row = await loadChange(changeId);
  const { result, problems, draft } = await planDraft(row);
  return {
    version: row.draftVersion,
    problems,
    result: result && drawn(result.plan),
    omittedSteps: result?.omittedSteps ?? [],
    generatedOrder: result?.generatedOrder ?? [],
    ownStepIds: Object.fromEntries(ownStepIds(draft)),
  };
}
