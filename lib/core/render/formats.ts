import type { Plan, RunbookContext } from '../model';
import { documentToHtml } from './html';
import { documentToMarkdown } from './markdown';
import { runbookDocument } from './runbook';
import { sheetDocument } from './sheet';

export function runbookMarkdown(plan: Plan, context: RunbookContext): string {
  return documentToMarkdown(runbookDocument(plan, context));
}

/** One file with no script and no outside resource, laid out for the screen and for paper. */
export function runbookHtml(plan: Plan, context: RunbookContext): string {
  return documentToHtml(runbookDocument(plan, context));
}

/** The operator's sheet, as one file like the runbook's. */
export function sheetHtml(plan: Plan, context: RunbookContext): string {
  return documentToHtml(sheetDocument(plan, context));
}
