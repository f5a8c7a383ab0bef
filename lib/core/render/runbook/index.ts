import type { Plan } from '../../model/plan';
import type { RunbookContext } from '../../model/runbook';
import type { RunbookDocument } from '../document';
import { environmentSection, peopleSection, windowSection } from './arrangements';
import { backoutSection, holdPointsSection } from './backout';
import { closureSection } from './closure';
import { prerequisitesSection } from './prerequisites';
import { scopeSection } from './scope';
import { appendixSection, stepSections } from './steps';
import { summarySections } from './summary';
import { troubleshootingSection } from './troubleshooting';

/** Built from the stored plan alone, so that what is printed is what was approved. */
export function runbookDocument(plan: Plan, context: RunbookContext): RunbookDocument {
  const revision = context.revision === undefined ? undefined : `revision ${context.revision}`;
  const names = [context.changeId, context.cluster, revision].filter((name) => name !== undefined);
  const sections = [
    ...summarySections(plan, context),
    windowSection(plan, context),
    peopleSection(plan, context),
    scopeSection(plan),
    environmentSection(plan),
    prerequisitesSection(plan, context),
    ...holdPointsSection(plan),
    ...stepSections(plan),
    ...backoutSection(plan),
    ...troubleshootingSection(plan),
    closureSection(plan),
    ...appendixSection(plan),
  ];
  return {
    title: plan.title,
    header: names.join(' · ') || 'Quorate runbook',
    mark: plan.verdict === 'blocked' ? 'BLOCKED' : context.mark,
    digest: plan.digest,
    // The summary has the first page to itself.
    sections: sections.with(1, { ...sections[1]!, startsPage: true }),
  };
}
