// Several checks can be run and pasted as one block. Marks in its output say which part is whose.
import { cleanText } from '../../evidence';
import { sha256Hex } from '../../inventory';
import type { Plan, Step } from '../../model';

export type Check = Extract<Step, { kind: 'check' }>;

export interface MarkedPart {
  output: string;
  exitCode: number;
}

/** The block's text never spells a mark out, so a terminal's echo of it cannot pass for one. */
const PRINT_MARK = `quorate_mark() { printf '\\n== quorate-check %s ==\\n' "$*"; }`;
const MARK = /== quorate-check (begin|end) ([\da-f]+)(?: (\d{1,3}))? ==/g;
const OF_A_BLOCK = /quorate-check|quorate_mark/;

/** A plan repeats commands, so the output of one step must not do for another. */
const keyOf = ({ digest }: Plan, { id, command }: Check): string =>
  sha256Hex([digest, id, command].join('\n')).slice(0, 8);

/**
 * One compound command, which a shell reads to its end before it runs any of it. So no check
 * swallows the next as its input, and the echo comes before all output. Each runs as the runner's do.
 */
export function markedScript(plan: Plan, checks: readonly Check[]): string {
  const parts = checks.flatMap((check) => [
    `quorate_mark begin ${keyOf(plan, check)}; (set -eo pipefail`,
    `  ${check.command}`,
    `); quorate_mark end ${keyOf(plan, check)} $?`,
  ]);
  return [`(set +ex; ${PRINT_MARK}`, ...parts, ') 2>&1'].join('\n');
}

export const isOfABlock = (text: string): boolean => OF_A_BLOCK.test(text);

/** What is typed while a check runs is echoed amid its output, and holds what checks look for. */
function holdsEcho({ steps }: Plan, output: string): boolean {
  const typed = steps.flatMap((step) => (step.kind === 'check' ? step.command.split('\n') : []));
  const commands = new Set(typed.map((line) => line.trim()).filter((line) => line.includes(' ')));
  return isOfABlock(output) || output.split('\n').some((line) => commands.has(line.trim()));
}

/** This check's part of a block's output. Of several copies the last counts, and only if it is whole. */
export function markedPart(plan: Plan, check: Check, paste: string): MarkedPart | undefined {
  const [text, key] = [cleanText(paste), keyOf(plan, check)];
  const marks = [...text.matchAll(MARK)];
  const last = marks.findLastIndex(([, , owner]) => owner === key);
  const [begin, end] = [marks[last - 1], marks[last]];
  if (begin?.[1] !== 'begin' || begin[2] !== key || end?.[3] === undefined) return undefined;
  const output = text.slice(begin.index + begin[0].length, end.index).replace(/^ *\n|\n$/g, '');
  return holdsEcho(plan, output) ? undefined : { output, exitCode: Number(end[3]) };
}
