// What the runbook and the sheet both say first: which plan this is, and whether it may be run.
import { counted, noMovesText, type Plan, type RunbookContext } from '../model';
import { windowFit } from '../plan';
import type { Block, RunbookDocument } from './document';
import { durationText, instantText } from './labels';
import { stepNumber, stepReference, type OptionalFact } from './parts';

const LONGEST_OUTLINE = 400;

const WARNINGS: Record<RunbookContext['mark'], string | undefined> = {
  DRAFT: 'This plan has not been approved.',
  APPROVED: undefined,
  SUPERSEDED: 'This revision has been replaced or withdrawn. Do not run it.',
  'BREAK-GLASS': 'This plan was started with break-glass, and needs a review afterwards.',
  DONE: 'This change is closed. Do not run it again.',
};

function markOf({ verdict }: Plan, { mark }: RunbookContext): string {
  if (verdict !== 'blocked') return mark;
  return mark === 'DRAFT' || mark === 'SUPERSEDED' ? `BLOCKED · ${mark}` : 'BLOCKED';
}

export function markWarning(plan: Plan, { mark, startsFrom }: RunbookContext): Block[] {
  if (plan.verdict === 'blocked') {
    const text = 'Do not run this plan. The findings say why.';
    return [{ type: 'warning', label: 'BLOCKED', text }];
  }
  const warnings = { [mark]: WARNINGS[mark], INVENTORY: startsFrom };
  return Object.entries(warnings).flatMap(([label, text]) =>
    text ? { type: 'warning', label, text } : [],
  );
}

export function pageMarks(
  kind: string,
  plan: Plan,
  context: RunbookContext,
): Pick<RunbookDocument, 'title' | 'header' | 'mark' | 'digest'> {
  const revision = context.revision === undefined ? undefined : `revision ${context.revision}`;
  const names = [kind, context.changeId, context.cluster, revision];
  return {
    title: plan.title,
    header: names.filter((name) => name !== undefined).join(' · '),
    mark: markOf(plan, context),
    digest: plan.digest,
  };
}

export function whatChanges(plan: Plan): string {
  const [first = noMovesText(plan), ...rest] = plan.summary;
  let text = first;
  for (const [index, sentence] of rest.entries()) {
    const isFull = text.length + sentence.length > LONGEST_OUTLINE;
    if (isFull) return `${text} And ${rest.length - index} more.`;
    text += ` ${sentence}`;
  }
  return text;
}

export function durationFact(plan: Plan): OptionalFact {
  const { estimateMinutes, backoutMinutes } = windowFit(plan);
  const steps = `About ${durationText(estimateMinutes)} for ${counted(plan.steps.length, 'step')}`;
  const backout = backoutMinutes > 0 ? `, and ${durationText(backoutMinutes)} to back out` : '';
  return ['Duration', steps + backout];
}

export function backoutDeadline(plan: Plan): OptionalFact {
  const { window } = plan;
  const latest = windowFit(plan).window?.latestBackoutStart;
  const time = window && latest && `${instantText(latest, window.timeZone)} (${window.timeZone})`;
  return ['Start backing out by', time];
}

export function holdFacts(plan: Plan): OptionalFact[] {
  const held = plan.steps.filter(({ hold }) => hold);
  const noReturn = plan.steps.find(({ id }) => id === plan.pointOfNoReturn);
  return [
    ['Holds', held.length > 0 ? `Before ${stepReference(plan, held)}` : undefined],
    ['Point of no return', noReturn && `Step ${stepNumber(plan, noReturn.id)}: ${noReturn.title}`],
  ];
}
