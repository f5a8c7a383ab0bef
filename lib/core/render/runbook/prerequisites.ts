import {
  counted,
  splitAssumptions,
  type Finding,
  type Plan,
  type RunbookContext,
} from '../../model';
import type { Block, Section } from '../document';
import { instantText, SEVERITY_LABEL } from '../labels';
import { boardNote, facts, listOf, stepsThat, tableOf } from './parts';

function findingRow(finding: Finding, { acknowledgements = [] }: RunbookContext): string[] {
  const { id, severity, rule, message, fix } = finding;
  const waivers = acknowledgements
    .filter((one) => one.finding === id)
    .map(({ by, reason }) => `Acknowledged by ${by}: ${reason}`);
  const none = { block: 'Cannot be waived', acknowledge: 'None yet', note: 'None needed' };
  return [
    `${SEVERITY_LABEL[severity]} \`${rule}\``,
    `${message} ${fix}`,
    waivers.join(' ') || none[severity],
  ];
}

function tally({ rules }: Plan): Block {
  const count = (outcome: string): number => rules.filter((one) => one.outcome === outcome).length;
  const text = `${counted(count('passed'), 'rule')} passed, ${count('finding')} found something, and ${count('not-applicable')} did not apply.`;
  return { type: 'paragraph', text };
}

function evidence({ evidence: uses = [] }: Plan): Block[] {
  if (uses.length === 0) {
    return [{ type: 'paragraph', text: 'No output from the live cluster went into this plan.' }];
  }
  const rows = uses.map(({ label, at, stale, complete }) => [
    label,
    `${instantText(at, 'UTC')} UTC`,
    `${stale ? 'Stale' : 'Fresh'}${complete ? '' : ', partial'}`,
  ]);
  return tableOf(['Evidence', 'Taken', 'When planned'], rows);
}

export function prerequisitesSection(plan: Plan, context: RunbookContext): Section {
  const takesSnapshot = stepsThat(plan, 'snapshot').length > 0;
  const aboutSnapshots = (['snapshotLocation', 'lastRestoreTest'] as const)
    .filter((note) => takesSnapshot || plan.board?.[note])
    .map((note) => boardNote(plan, note));
  const { seen, assumed } = splitAssumptions(plan.assumptions);
  return {
    heading: 'Prerequisites and waivers',
    blocks: [
      tally(plan),
      ...tableOf(
        ['Rule', 'Finding, and what to do', 'Waiver'],
        plan.findings.map((finding) => findingRow(finding, context)),
      ),
      ...evidence(plan),
      ...listOf('The evidence shows:', seen),
      ...listOf('The plan assumes:', assumed),
      facts([...aboutSnapshots, boardNote(plan, 'rehearsal')]),
    ],
  };
}
