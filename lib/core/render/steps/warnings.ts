// What must be read before a step's command.
import { runsPlaybook, type Plan, type Step } from '../../model';
import type { Block } from '../document';

const warning = (label: string, text: string): Block => ({ type: 'warning', label, text });

/** An author's command may stop to ask. The planner's never do. */
function asksToConfirm(step: Step): boolean {
  return (
    step.kind === 'playbook' &&
    runsPlaybook(step, 'remove-node', 'reset') &&
    !/(skip|reset)_confirmation/.test(step.command)
  );
}

export function stepWarnings(step: Step, plan: Plan): Block[] {
  const blocks: Block[] = [];
  const condition = step.hold && `Continue only if: ${step.hold}`;
  if (step.id === plan.pointOfNoReturn) {
    const label = condition ? 'HOLD · POINT OF NO RETURN' : 'POINT OF NO RETURN';
    blocks.push(warning(label, `This step cannot be undone. ${condition ?? ''}`.trim()));
  } else if (condition) blocks.push(warning('HOLD', condition));
  if (asksToConfirm(step)) {
    blocks.push(warning('PROMPT', 'This playbook asks for confirmation, so it needs a terminal.'));
  }
  return blocks;
}

/** The sheet has no list of findings, so those about a step stand at that step. */
export function findingWarnings(step: Step, { findings }: Plan): Block[] {
  return findings
    .filter((finding) => finding.step === step.id && finding.severity === 'acknowledge')
    .map(({ message }) => warning('CAUTION', message));
}
