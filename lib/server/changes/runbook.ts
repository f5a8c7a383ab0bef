import { changeLabel, type RunbookFormat } from '@/lib/contract/changes';
import type { RunbookContext } from '@/lib/core/model/runbook';
import { writePlan } from '@/lib/core/planfile';
import { runbookHtml, runbookMarkdown } from '@/lib/core/render';
import { basisOf, staleness } from '@/lib/core/workflow';
import type { FileReply } from '../api/route';
import { clusterBasis } from '../clusters/inventories';
import { db } from '../db/client';
import { loadPlan, type LoadedPlan } from './plans';
import { listPlanRevisions } from './queries';
import { loadChange, type ChangeRow } from './store';

/** Paper says APPROVED only of a plan that could be run now. */
async function markOf(row: ChangeRow, loaded: LoadedPlan): Promise<RunbookContext['mark']> {
  if (loaded.revision === null) return 'DRAFT';
  if (loaded.revision !== row.revision || ['draft', 'cancelled'].includes(row.status)) {
    return 'SUPERSEDED';
  }
  if (row.status === 'done') return 'DONE';
  if (staleness(basisOf(loaded.plan), await clusterBasis(db(), row.cluster)).length > 0)
    return 'SUPERSEDED';
  return row.status === 'approved' ? 'APPROVED' : 'DRAFT';
}

async function contextOf(row: ChangeRow, loaded: LoadedPlan): Promise<RunbookContext> {
  const revisions = await listPlanRevisions(row.id);
  const decisions = revisions.find(({ number }) => number === loaded.revision)?.decisions ?? [];
  const sentBack = decisions.some(({ kind }) => kind === 'request-changes');
  const approvals = sentBack ? [] : decisions;
  return {
    changeId: changeLabel(row.number),
    cluster: row.cluster.name,
    revision: loaded.revision ?? undefined,
    mark: await markOf(row, loaded),
    author: row.author.name,
    approvals: approvals.map(({ by, at }) => ({ by: by.name, at })),
    acknowledgements: approvals.flatMap(({ by, acknowledgements }) =>
      acknowledgements.map((acknowledgement) => ({ ...acknowledgement, by: by.name })),
    ),
  };
}

export async function getRunbook(
  changeId: string,
  revision: string,
  format: RunbookFormat,
): Promise<FileReply> {
  const row = await loadChange(changeId);
  const loaded = await loadPlan(row, revision);
  const context = await contextOf(row, loaded);
  const { plan } = loaded;
  const name = `${context.changeId}-${loaded.revision === null ? 'draft' : `r${loaded.revision}`}`;

  switch (format) {
    case 'print':
      return { type: 'text/html', content: runbookHtml(plan, context) };
    case 'html':
      return { name: `${name}.html`, type: 'text/html', content: runbookHtml(plan, context) };
    case 'markdown':
      return { name: `${name}.md`, type: 'text/markdown', content: runbookMarkdown(plan, context) };
    case 'json':
      return { name: `${name}.json`, type: 'application/json', content: writePlan(plan) };
  }
}
