import type { User } from '@/lib/contract/accounts';
import { changeLabel } from '@/lib/contract/changes';
import { reviewBrief } from '@/lib/core/carry';
import {
  InputError,
  inventorySourceSchema,
  type Brief,
  type InventorySource,
  type Plan,
} from '@/lib/core/model';
import type { FileReply } from '../api/route';
import { auditedDownload, auditedPatch } from '../clusters/download';
import { loadSource } from '../clusters/inventories';
import { db } from '../db/client';
import { planDraft } from '../drafts/planning';
import { unseal } from '../encryption';
import { found, revisionNumber } from '../errors';
import { loadChange, type ChangeRow } from './store';
import { parsedPlan, submittedPlan } from './stored-plans';

export interface LoadedPlan {
  plan: Plan;
  /** Null for the draft. */
  revision: number | null;
  /** The inventory after an inventory step, or before every step. */
  inventoryAfter(stepId: string | null): Promise<InventorySource>;
}

async function draftPlan(row: ChangeRow): Promise<LoadedPlan> {
  const { result, problems, base } = await planDraft(row);
  if (!result) throw new InputError(problems);
  return {
    plan: result.plan,
    revision: null,
    inventoryAfter: async (stepId) =>
      stepId === null ? loadSource(base) : found(result.inventories.get(stepId), 'step').source,
  };
}

async function storedPlan(row: ChangeRow, number: number): Promise<LoadedPlan> {
  const stored = await db().planRevision.findUnique({
    where: { changeId_number: { changeId: row.id, number } },
    select: { id: true, text: true, base: true },
  });
  const { id, text, base } = found(stored, 'revision');
  return {
    plan: parsedPlan(row.id, number, text),
    revision: number,
    async inventoryAfter(stepId) {
      if (stepId === null) return loadSource(base);
      const { content } = await db().stepInventory.findUniqueOrThrow({
        where: { planRevisionId_stepId: { planRevisionId: id, stepId } },
      });
      return unseal(content, inventorySourceSchema);
    },
  };
}

/** `revision` is a number, or `draft` for what the draft plans to now. */
export function loadPlan(row: ChangeRow, revision: string): Promise<LoadedPlan> {
  return revision === 'draft' ? draftPlan(row) : storedPlan(row, revisionNumber(revision));
}

export async function getPlan(changeId: string, revision: string): Promise<Plan> {
  if (revision !== 'draft') return submittedPlan(changeId, revisionNumber(revision));
  return (await draftPlan(await loadChange(changeId))).plan;
}

export const briefOf = reviewBrief;

export async function getBrief(changeId: string, revision: string): Promise<Brief> {
  return reviewBrief(await getPlan(changeId, revision));
}

/** The inventory in force after a step; without one, after the last. */
export async function downloadStepInventory(
  user: User,
  changeId: string,
  revision: string,
  stepId?: string,
): Promise<FileReply> {
  const row = await loadChange(changeId);
  const { plan, inventoryAfter } = await loadPlan(row, revision);
  const step =
    stepId === undefined ? plan.steps.at(-1) : plan.steps.find(({ id }) => id === stepId);
  const soFar = plan.steps.slice(0, plan.steps.indexOf(found(step, 'step')) + 1);
  const lastEdit = soFar.findLast(({ kind }) => kind === 'inventory');

  return auditedDownload(user, await inventoryAfter(lastEdit?.id ?? null), {
    name: `${changeLabel(row.number)}-inventory-after-step-${soFar.length}`,
    subject: { clusterId: row.clusterId, changeId },
    detail: { revision, step: soFar.length },
  });
}

/** The plan's net edit. */
export async function downloadPatch(
  user: User,
  changeId: string,
  revision: string,
): Promise<FileReply> {
  const row = await loadChange(changeId);
  const { plan, inventoryAfter } = await loadPlan(row, revision);
  const lastEdit = plan.steps.findLast(({ kind }) => kind === 'inventory');
  const [before, after] = [await inventoryAfter(null), await inventoryAfter(lastEdit?.id ?? null)];
  const subject = { clusterId: row.clusterId, changeId };
  return auditedPatch(user, [before, after], { name: 'change', subject, detail: { revision } });
}
