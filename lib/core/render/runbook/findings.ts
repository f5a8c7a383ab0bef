import { counted, type Finding, type Plan, type RunbookContext } from '../../model';
import type { Section } from '../document';
import { sectionOf, stepNumber, tableOf } from '../parts';

const STATUS_LABEL = {
  blocking: 'Blocks',
  open: 'Not acknowledged',
  acknowledged: 'Acknowledged',
  note: 'Note',
};
type Status = keyof typeof STATUS_LABEL;

function reasonsFor({ id }: Finding, { acknowledgements = [] }: RunbookContext): string[] {
  return acknowledgements
    .filter(({ finding }) => finding === id)
    .map(({ by, reason }) => `Acknowledged by ${by}: ${reason}`);
}

function statusOf(finding: Finding, context: RunbookContext): Status {
  if (finding.severity !== 'acknowledge') return finding.severity === 'block' ? 'blocking' : 'note';
  // No plan is approved with a finding open, though its reason may be on an earlier change.
  const isSettled = context.mark === 'APPROVED' || reasonsFor(finding, context).length > 0;
  return isSettled ? 'acknowledged' : 'open';
}

/** "2 acknowledged, 1 note". */
export function findingsText(plan: Plan, context: RunbookContext): string {
  const statuses = plan.findings.map((finding) => statusOf(finding, context));
  const count = (status: Status): number => statuses.filter((one) => one === status).length;
  const parts = [
    count('blocking') > 0 && `${count('blocking')} blocking`,
    count('open') > 0 && `${count('open')} not acknowledged`,
    count('acknowledged') > 0 && `${count('acknowledged')} acknowledged`,
    count('note') > 0 && counted(count('note'), 'note'),
  ];
  const passed = plan.rules.filter(({ outcome }) => outcome === 'passed').length;
  return `${parts.filter(Boolean).join(', ') || 'None'}. ${counted(passed, 'rule')} passed.`;
}

export function findingsSection(plan: Plan, context: RunbookContext): Section[] {
  const rows = plan.findings.map((finding) => {
    const { rule, step, message, fix } = finding;
    const number = step === undefined ? 0 : stepNumber(plan, step);
    const namesItsStep = number === 0 || message.startsWith(`Step ${number} `);
    const text = `${namesItsStep ? '' : `Step ${number}: `}${message} ${fix}`;
    return [
      `${STATUS_LABEL[statusOf(finding, context)]}\n\`${rule}\``,
      [text, ...reasonsFor(finding, context)].join('\n'),
    ];
  });
  return sectionOf('Findings', tableOf(['Status and rule', 'Finding, and what to do'], rows));
}
