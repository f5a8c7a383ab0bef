import type { Plan, Step } from '../../model';
import { CODE_WIDTH, type Block, type Fact, type Section } from '../document';
import { durationText, hostListText, PHASE_LABEL, placeText } from '../labels';
import { backoutNote } from './backout';

// With its other lines, a step with more code than this would not fit on one page.
const MOST_CODE_LINES = 40;

type Code = Extract<Block, { type: 'code' }>;

function codeOf(step: Step): Code | undefined {
  if (step.kind === 'manual') return undefined;
  if (step.kind !== 'inventory') return { type: 'code', language: 'sh', text: step.command };
  return step.patch === '' ? undefined : { type: 'code', language: 'diff', text: step.patch };
}

function isTooLong({ text }: Code): boolean {
  const printed = text.split('\n').map((line) => Math.ceil(line.length / CODE_WIDTH) || 1);
  return printed.reduce((sum, lines) => sum + lines, 0) > MOST_CODE_LINES;
}

function howToEdit(step: Extract<Step, { kind: 'inventory' }>, plan: Plan): string {
  const folder = plan.inventory.path.replace(/\/?[^/]*$/, '') || '.';
  if (step.patch === '') return 'The inventory stays as it is.';
  return step.masked
    ? `Make this edit by hand in \`${folder}\`. The diff hides secrets or stands for a file in another encoding, so it does not apply as it is.`
    : `Make this edit in \`${folder}\`, by hand or with \`git apply\` from that folder, which needs no repository.`;
}

function actionBlocks(step: Step, plan: Plan): Block[] {
  const code = codeOf(step);
  const how: Block[] =
    step.kind === 'inventory' ? [{ type: 'paragraph', text: howToEdit(step, plan) }] : [];
  if (!code) return how;
  const text = `The ${code.language === 'sh' ? 'command' : 'diff'} is long, so it is in the appendix.`;
  return [...how, isTooLong(code) ? { type: 'paragraph', text } : code];
}

/** An author's command may stop to ask. The planner's never do. */
function promptWarning(step: Step): Block[] {
  const asks =
    step.kind === 'playbook' &&
    /(^|\/)(remove[-_]node|reset)\.yml(\s|$)/m.test(step.argv.join('\n')) &&
    !/(skip|reset)_confirmation/.test(step.command);
  const text = 'This playbook asks for confirmation, and fails without a terminal.';
  return asks ? [{ type: 'warning', label: 'PROMPT', text }] : [];
}

function effectFacts(step: Step): Fact[] {
  if (!step.effects || step.kind === 'check') return [];
  const { touches, delegates, restarts } = step.effects;
  const delegated = delegates.length > 0 ? `; by delegation ${delegates.join(', ')}` : '';
  const facts: Fact[] = [];
  if (step.kind === 'playbook') facts.push(['Touches', hostListText(touches) + delegated]);
  if (restarts.length > 0) facts.push(['Restarts', restarts.join('; ')]);
  return facts;
}

function stepBlock(step: Step, number: number, plan: Plan): Block {
  const gates: Block[] = [];
  if (step.id === plan.pointOfNoReturn) {
    const text = 'This step cannot be undone. From here the way back is a fresh join.';
    gates.push({ type: 'warning', label: 'POINT OF NO RETURN', text });
  }
  if (step.hold)
    gates.push({ type: 'warning', label: 'HOLD', text: `Go on only if: ${step.hold}` });

  const backout: Fact[] = step.kind === 'check' ? [] : [['Backout', backoutNote(step, number)]];
  const facts: Fact[] = [
    ['Expect', step.expected],
    ['If not', step.onFailure],
    ...backout,
    ...effectFacts(step),
    ['Why', step.why],
  ];
  const where = `${placeText(step.where)}. About ${durationText(step.estimatedMinutes)}.`;
  return {
    type: 'step',
    number,
    title: step.title,
    blocks: [
      ...gates,
      ...promptWarning(step),
      { type: 'paragraph', text: where },
      ...actionBlocks(step, plan),
      { type: 'facts', facts },
    ],
  };
}

/** A section for each run of steps in one phase. The order is the plan's, whatever the phases. */
export function stepSections(plan: Plan): Section[] {
  const sections: Section[] = [];
  for (const [index, step] of plan.steps.entries()) {
    const heading = PHASE_LABEL[step.phase];
    if (sections.at(-1)?.heading !== heading) sections.push({ heading, blocks: [] });
    sections.at(-1)!.blocks.push(stepBlock(step, index + 1, plan));
  }
  return sections;
}

/** The commands and diffs that are too long to stand in their steps. */
export function appendixSection(plan: Plan): Section[] {
  const blocks = plan.steps.flatMap((step, index): Block[] => {
    const code = codeOf(step);
    if (!code || !isTooLong(code)) return [];
    return [{ type: 'paragraph', text: `Step ${index + 1}: ${step.title}` }, code];
  });
  return blocks.length > 0 ? [{ heading: 'Appendix', startsPage: true, blocks }] : [];
}
