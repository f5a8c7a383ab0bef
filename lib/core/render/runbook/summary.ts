import { quorumOf } from '../../inventory';
import type { Plan, RunbookContext } from '../../model';
import type { Block, Section } from '../document';
import { durationFact, holdFacts, whatChanges } from '../heading';
import { windowText } from '../labels';
import { quorumTimelineSvg } from '../timeline';
import { boardNote, facts, stepNumber } from '../parts';
import { findingsText } from './findings';
import { changeClass, risk, userImpact, worstCase } from './risk';

// Past this the summary would not fit its page, so the reason follows it.
const LONGEST_REASON = { characters: 500, lines: 5 };

function isShort(description: string): boolean {
  const { characters, lines } = LONGEST_REASON;
  return description.length <= characters && description.split('\n').length <= lines;
}

function timeline(plan: Plan): Block[] {
  if (plan.timeline.length < 2) return [];
  const otherwise: Block = {
    type: 'table',
    head: ['Step', 'etcd', 'Up', 'Quorum needs', 'Failures tolerated'],
    rows: plan.timeline.map(({ step, label, up, voters, tolerated, quorum }) => [
      step === null ? 'Start' : String(stepNumber(plan, step)),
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

/** What a decision rests on, and after it a reason that is too long to stand first. */
export function summarySections(plan: Plan, context: RunbookContext): Section[] {
  const { description = '', window } = plan;
  const reason: Block[] = description ? [{ type: 'quote', text: description }] : [];
  const summary: Section = {
    heading: 'Summary',
    blocks: [
      ...(isShort(description) ? reason : []),
      ...facts([
        ['What changes', whatChanges(plan)],
        ['Findings', findingsText(plan, context)],
        ['Class', changeClass(plan)],
        ['Risk', risk(plan)],
        ['User impact', userImpact(plan)],
        ['Worst case', worstCase(plan)],
        boardNote(plan, 'costOfNotDoing'),
        ['Lab test', plan.labRun],
        ['Window', window ? windowText(window) : 'Not set'],
        durationFact(plan),
        ...holdFacts(plan),
        ['Approved by', approvedBy(context)],
      ]),
      ...timeline(plan),
    ],
  };
  return isShort(description) ? [summary] : [summary, { heading: 'Why', blocks: reason }];
}
