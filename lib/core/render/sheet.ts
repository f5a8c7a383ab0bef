// The operator's sheet: only what the person at the keyboard needs.
import type { Plan, RunbookContext } from '../model';
import type { RunbookDocument, Section } from './document';
import { backoutDeadline, holdFacts, markWarning, pageMarks, whatChanges } from './heading';
import { windowText } from './labels';
import { boardNote, facts, sectionOf } from './parts';
import { isLong, placesKey, stepSections } from './steps';
import { backoutSection } from './steps/backout';
import { appendixSections } from './steps/code';

/** They take the place of the steps, so that a blocked plan gives nothing to paste. */
function blockingFindings({ findings }: Plan): Section[] {
  const items = findings
    .filter(({ severity }) => severity === 'block')
    .map(({ message, fix }) => `${message} ${fix}`);
  return sectionOf('Findings', [{ type: 'list', items }]);
}

export function sheetDocument(plan: Plan, context: RunbookContext): RunbookDocument {
  const marks = pageMarks('Operator’s sheet', plan, context);
  const warning = markWarning(plan, context);
  if (plan.verdict === 'blocked') {
    return { ...marks, opening: warning, sections: blockingFindings(plan) };
  }
  const outline = facts([
    ['What changes', whatChanges(plan)],
    ['Window', plan.window && windowText(plan.window)],
    backoutDeadline(plan),
    ...holdFacts(plan),
    boardNote(plan, 'escalation'),
    boardNote(plan, 'snapshotLocation'),
    boardNote(plan, 'soak'),
    placesKey(plan),
  ]);
  return {
    ...marks,
    isChecklist: true,
    isDense: isLong(plan),
    opening: [...warning, ...outline],
    sections: [
      ...stepSections(plan, 'operator'),
      ...backoutSection(plan),
      ...appendixSections(plan, 'operator'),
    ],
  };
}
