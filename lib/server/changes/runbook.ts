import { changeLabel, type RunbookFormat } from '@/lib/contract/changes';
import { approvalsNeeded, countedApprovals, outOfDate } from '@/lib/core/carry';
import type { RunbookContext } from '@/lib/core/model';
import { writePlan } from '@/lib/core/plan';
import { runbookHtml, runbookMarkdown, sheetHtml } from '@/lib/core/render';
import type { FileReply } from '../api/route';
import { conflictSentences, windowReport } from '../calendar/window-report';
import { db } from '../db/client';
import { startingNote } from '../repository/starting-state';
import { loadBreakGlass } from '../review/break-glass';
import { loadPolicy } from '../review/policy';
import { loadPlan, type LoadedPlan } from './plans';
import { listPlanRevisions } from './queries';
import { judgedState } from './state';
import { CLOSED, loadChange, type ChangeRow } from './store';

type Printed = Pick<LoadedPlan, 'plan' | 'revision'>;

/** Paper says APPROVED only of a plan whose approval still holds. */
async function markOf(
  row: ChangeRow,
  { revision }: Printed,
  brokeGlass: boolean,
): Promise<RunbookContext['mark']> {
  if (revision === null) return 'DRAFT';
  if (revision !== row.revision || ['draft', 'abandoned', 'cancelled'].includes(row.status)) {
    return 'SUPERSEDED';
  }
  if (row.status === 'done') return 'DONE';
  if (row.status === 'running') return brokeGlass ? 'BREAK-GLASS' : 'APPROVED';
  const state = await judgedState(db(), row);
  if (state && outOfDate(state).length > 0) return 'SUPERSEDED';
  return row.status === 'approved' ? 'APPROVED' : 'DRAFT';
}

/** It makes queries of its own, so it is not for use under a cluster's lock. */
export async function runbookContext(row: ChangeRow, printed: Printed): Promise<RunbookContext> {
  const { plan, revision } = printed;
  const policy = await loadPolicy(db(), row.clusterId);
  const use = await loadBreakGlass(db(), row.id);
  const breakGlass = use?.revision === revision ? use : null;
  const revisions = await listPlanRevisions(row.id);
  const decisions = revisions.find(({ number }) => number === revision)?.decisions ?? [];
  const given = decisions.some(({ kind }) => kind === 'request-changes') ? [] : decisions;
  // Today's policy and calendar say nothing about a change that has started or closed.
  const isAhead = row.status !== 'running' && !CLOSED.includes(row.status);
  const approvals = isAhead ? countedApprovals(given, policy) : given;
  const note = revision === row.revision ? await startingNote(db(), row) : undefined;
  return {
    startsFrom: note && `${note} By hand, put those back first, as the change’s page shows.`,
    changeId: changeLabel(row.number),
    cluster: row.cluster.name,
    revision: revision ?? undefined,
    mark: await markOf(row, printed, breakGlass !== null),
    author: row.author.name,
    approvals: approvals.map(({ by, at, own }) => ({ by: by.name, at, own })),
    acknowledgements: approvals.flatMap(({ by, acknowledgements }) =>
      acknowledgements.map((acknowledgement) => ({ ...acknowledgement, by: by.name })),
    ),
    ...(breakGlass && {
      breakGlass: { by: breakGlass.by.name, at: breakGlass.at, reason: breakGlass.reason },
    }),
    ...(isAhead && {
      policy: { approvers: approvalsNeeded(plan, policy), selfApproval: policy.selfApproval },
      windowConflicts: conflictSentences(await windowReport(row, plan)),
    }),
  };
}

export async function getRunbook(
  changeId: string,
  revision: string,
  format: RunbookFormat,
): Promise<FileReply> {
  const row = await loadChange(changeId);
  const loaded = await loadPlan(row, revision);
  const context = await runbookContext(row, loaded);
  const { plan } = loaded;
  const name = `${context.changeId}-${loaded.revision === null ? 'draft' : `r${loaded.revision}`}`;

  switch (format) {
    case 'print':
      return { type: 'text/html', content: runbookHtml(plan, context) };
    case 'sheet':
      return { type: 'text/html', content: sheetHtml(plan, context) };
    case 'html':
      return { name: `${name}.html`, type: 'text/html', content: runbookHtml(plan, context) };
    case 'markdown':
      return { name: `${name}.md`, type: 'text/markdown', content: runbookMarkdown(plan, context) };
    case 'json':
      return { name: `${name}.json`, type: 'application/json', content: writePlan(plan) };
  }
}
