// A step's command or diff: in the step, or in the appendix if it is long.
import type { Plan, Step } from '../../model';
import { CODE_WIDTH, type Block, type Section } from '../document';
import { sectionOf } from '../parts';
import type { Reader } from './notes';

// With its other lines, a step with more code than this would not fit on one page.
const MOST_CODE_LINES = 40;
// Nobody types a longer diff from paper, and it cannot be copied from there.
const MOST_TYPED_LINES = 120;

type Code = Extract<Block, { type: 'code' }>;

type Home = 'step' | 'appendix' | 'screen';

function codeOf(step: Step): Code | undefined {
  if (step.kind === 'manual') return undefined;
  if (step.kind !== 'inventory') return { type: 'code', language: 'sh', text: step.command };
  return step.patch === '' ? undefined : { type: 'code', language: 'diff', text: step.patch };
}

function homeOf({ language, text }: Code, reader: Reader): Home {
  const heights = text.split('\n').map((line) => Math.ceil(line.length / CODE_WIDTH) || 1);
  const lines = heights.reduce((sum, height) => sum + height, 0);
  if (reader === 'operator' && language === 'diff' && lines > MOST_TYPED_LINES) return 'screen';
  return lines > MOST_CODE_LINES ? 'appendix' : 'step';
}

function howToEdit(step: Extract<Step, { kind: 'inventory' }>, plan: Plan): string {
  const folder = plan.inventory.path.replace(/\/?[^/]*$/, '') || '.';
  if (step.patch === '') return 'The inventory stays as it is.';
  return step.masked
    ? `Make this edit by hand in \`${folder}\`. The diff hides secrets or stands for a file in another encoding, so it does not apply as it is.`
    : `In \`${folder}\`, edit by hand or \`git apply\`.`;
}

export function codeBlocks(step: Step, plan: Plan, reader: Reader): Block[] {
  const code = codeOf(step);
  const how: Block[] =
    step.kind === 'inventory' ? [{ type: 'paragraph', text: howToEdit(step, plan) }] : [];
  if (!code) return how;
  const home = homeOf(code, reader);
  if (home === 'step') return [...how, code];
  const text =
    home === 'screen'
      ? 'The diff is too long to print. Copy it from the end of this sheet on the screen.'
      : `The ${code.language === 'sh' ? 'command' : 'diff'} is long, so it is in the appendix.`;
  return [...how, { type: 'paragraph', text }];
}

export function appendixSections(plan: Plan, reader: Reader): Section[] {
  const blocksIn = (home: Home): Block[] =>
    plan.steps.flatMap((step, index): Block[] => {
      const code = codeOf(step);
      if (!code || homeOf(code, reader) !== home) return [];
      return [{ type: 'paragraph', text: `Step ${index + 1}: ${step.title}` }, code];
    });
  return [
    ...sectionOf('Appendix', blocksIn('appendix'), { keepsTogether: true }),
    ...sectionOf('Diffs that are not printed', blocksIn('screen'), { isScreenOnly: true }),
  ];
}
