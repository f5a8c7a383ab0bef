import type { Plan, RunbookContext } from '../../model';
import type { RunbookDocument } from '../document';
import { markWarning, pageMarks } from '../heading';
import { isLong, stepSections } from '../steps';
import { backoutSection } from '../steps/backout';
import { appendixSections } from '../steps/code';
import { environmentSection, peopleSection, windowSection } from './arrangements';
import { findingsSection } from './findings';
import { nodeJobsSection } from './node-jobs';
import { prerequisitesSection } from './prerequisites';
import { scopeSection } from './scope';
import { signOffSection } from './sign-off';
import { summarySections } from './summary';
import { troubleshootingSection } from './troubleshooting';

/** Built from the stored plan alone, so that what is printed is what was approved. */
export function runbookDocument(plan: Plan, context: RunbookContext): RunbookDocument {
  return {
    ...pageMarks('Runbook', plan, context),
    isDense: isLong(plan),
    opening: markWarning(plan, context),
    sections: [
      ...summarySections(plan, context),
      ...findingsSection(plan, context),
      ...scopeSection(plan),
      ...windowSection(plan, context),
      ...peopleSection(plan, context),
      ...prerequisitesSection(plan),
      ...environmentSection(plan),
      ...stepSections(plan, 'board'),
      ...nodeJobsSection(plan),
      ...backoutSection(plan),
      ...troubleshootingSection(plan),
      signOffSection(plan),
      ...appendixSections(plan, 'board'),
    ],
  };
}
