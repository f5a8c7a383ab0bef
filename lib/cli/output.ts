import { describeProblem, type Judgement, type Problem } from '@/lib/core/model';
import { printable } from './inventory-text';

export const EXIT = { ok: 0, blocked: 1, stopped: 1, unusableInput: 2, ownFault: 70 } as const;

/** Each fails for its own severity and those before it; `never` fails for none. */
export const FAIL_LEVELS = ['never', 'block', 'acknowledge', 'note'] as const;
export type FailLevel = (typeof FAIL_LEVELS)[number];

export function exitCodeOf({ findings }: Judgement, failOn: FailLevel): number {
  const failing: readonly string[] = FAIL_LEVELS.slice(0, FAIL_LEVELS.indexOf(failOn) + 1);
  return findings.some(({ severity }) => failing.includes(severity)) ? EXIT.blocked : EXIT.ok;
}

/** User text must not reach the terminal as control sequences. */
function asText(lines: readonly string[]): string {
  const safe = lines
    .flatMap((line) => line.split(/\r?\n/))
    .map((line) => line.split('\t').map(printable).join('\t'));
  return safe.map((line) => `${line}\n`).join('');
}

export function print(lines: readonly string[]): void {
  process.stdout.write(asText(lines));
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function warn(lines: readonly string[]): void {
  process.stderr.write(asText(lines));
}

export function printWarnings(warnings: readonly Problem[]): void {
  warn(warnings.map((warning) => `warning: ${describeProblem(warning)}`));
}
