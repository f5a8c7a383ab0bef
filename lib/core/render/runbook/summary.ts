import { quorumOf } from '../../inventory';
import { counted, noMovesText, type Plan, type RunbookContext } from '../../model';
import type { Block, Section } from '../document';
import { durationText, estimatedMinutes, VERDICT_LABEL, windowText } from '../labels';
import { quorumTimelineSvg } from '../timeline';
import { boardNote, facts, stepNumber } from './parts';
import { changeClass, risk, userImpact, worstCase } from './risk';

// Past these the summary would not fit its page, so the rest follows it.
const LONGEST_REASON = { characters: 500, lines: 5 };
const LONGEST_OUTLINE = 400;

const WARNINGS: Partial<Record<RunbookContext['mark'], string>> = {
  DRAFT: 'This plan has not been approved.',
  SUPERSEDED: 'This revision has been replaced or withdrawn. Do not run it.',
  'BREAK-GLASS': 'This plan was started by breaking the glass. A review is owed.',
};

function warnings(plan: Plan, { mark }: RunbookContext): Block[] {
  if (plan.verdict === 'blocked') {
    const text = 'Do not run this plan. The findings say why.';
    return [{ type: 'warning', label: 'BLOCKED', text }];
  }
  const text = WARNINGS[mark];
  return text ? [{ type: 'warning', label: mark, text }] : [];
}

function isShort(description: string): boolean {
  const { characters, lines } = LONGEST_REASON;
  return description.length <= characters && description.split('\n').length <= lines;
}

function whatChanges(plan: Plan): string {
  const { summary } = plan;
  let text = summary[0] ?? noMovesText(plan);
  for (const sentence of summary.slice(1)) {
    if (text.length + sentence.length > LONGEST_OUTLINE) return `${text} The scope lists the rest.`;
    text += ` ${sentence}`;
  }
  return text;
}

function timeline(plan: Plan): Block[] {
  if (plan.timeline.length === 0) return [];
  const otherwise: Block = {
    type: 'table',
    head: ['Step', 'Moment', 'Up', 'Quorum needs', 'Failures tolerated'],
    rows: plan.timeline.map(({ step, label, up, voters, tolerated, quorum }) => [
      step === null ? '' : String(stepNumber(plan, step)),
      label,
      `${up.length} of ${voters.length}`,
      String(quorumOf(voters.length)),
      quorum === 'lost' ? 'no quorum' : String(tolerated),
    ]),
  };
  const caption = 'etcd members through the change.';
  return [{ type: 'figure', svg: quorumTimelineSvg(plan), caption, otherwise }];
}

function approvedBy({ approvals = [], policy }: RunbookContext): string {
  const names = approvals.map(({ by, own }) => (own ? `${by} (self-approved)` : by)).join(', ');
  const allowed = policy?.selfApproval ? '. This cluster allows self-approval' : '';
  return (names || 'Nobody') + allowed;
}

/** The first page, and after it a reason that is too long for that page. */
export function summarySections(plan: Plan, context: RunbookContext): Section[] {
  const { description = '', window } = plan;
  const noReturn = plan.steps.find(({ id }) => id === plan.pointOfNoReturn);
  const reason: Block[] = description ? [{ type: 'quote', text: description }] : [];
  const length = `${durationText(estimatedMinutes(plan))} for ${counted(plan.steps.length, 'step')}`;
  const summary: Section = {
    heading: 'Summary',
    blocks: [
      ...warnings(plan, context),
      ...(isShort(description) ? reason : []),
      facts([
        ['What changes', whatChanges(plan)],
        ['Cluster', context.cluster],
        ['Verdict', VERDICT_LABEL[plan.verdict]],
        ['Class', changeClass(plan)],
        ['Risk', risk(plan)],
        ['Tried', plan.labRun],
        ['User impact', userImpact(plan)],
        ['Worst case', worstCase(plan)],
        boardNote(plan, 'costOfNotDoing'),
        ['Window', window ? windowText(window) : 'Not set'],
        ['Duration', `About ${length} (an estimate)`],
        [
          'Point of no return',
          noReturn ? `Step ${stepNumber(plan, noReturn.id)}: ${noReturn.title}` : 'None',
        ],
        ['Approved by', approvedBy(context)],
      ]),
      ...timeline(plan),
    ],
  };
  return isShort(description) ? [summary] : [summary, { heading: 'Why', blocks: reason }];
}
