import type { Plan, RunbookContext } from '../../model';
import type { RunbookDocument, Section } from '../document';
import { environmentSection, peopleSection, windowSection } from './arrangements';
import { backoutSection, holdPointsSection } from './backout';
import { acceptanceSection, signOffSection } from './closure';
import { prerequisitesSection } from './prerequisites';
import { scopeSection } from './scope';
import { appendixSection, stepSections } from './steps';
import { summarySections } from './summary';
import { troubleshootingSection } from './troubleshooting';

const onNewPage = (sections: Section[]): Section[] =>
  sections.map((section, index) => ({ ...section, startsPage: index === 0 }));

function markOf({ verdict }: Plan, { mark }: RunbookContext): string {
  if (verdict !== 'blocked') return mark;
  return mark === 'DRAFT' || mark === 'SUPERSEDED' ? `BLOCKED · ${mark}` : 'BLOCKED';
}

/** Built from the stored plan alone, so that what is printed is what was approved. */
export function runbookDocument(plan: Plan, context: RunbookContext): RunbookDocument {
  const revision = context.revision === undefined ? undefined : `revision ${context.revision}`;
  const names = [context.changeId, context.cluster, revision].filter((name) => name !== undefined);
  const sections = [
    ...summarySections(plan, context),
    ...onNewPage([
      windowSection(plan, context),
      peopleSection(plan, context),
      scopeSection(plan),
      environmentSection(plan),
      prerequisitesSection(plan, context),
    ]),
    ...onNewPage([...holdPointsSection(plan), ...stepSections(plan)]),
    ...backoutSection(plan),
    ...troubleshootingSection(plan),
    acceptanceSection(plan),
    signOffSection(plan),
    ...appendixSection(plan),
  ];
  return {
    title: plan.title,
    header: names.join(' · ') || 'Quorate runbook',
    mark: markOf(plan, context),
    digest: plan.digest,
    sections,
  };
}
