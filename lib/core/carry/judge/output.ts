import {
  cleanText,
  commandOn,
  goesOn,
  isChatter,
  isErrorLine,
  ofKind,
  readEvidence,
} from '../../evidence';
import { MASK, maskText } from '../../inventory';
import {
  END_OF_OUTPUT,
  InputError,
  type CheckResult,
  type Difference,
  type EvidenceKind,
  type Observation,
  type ObservationOf,
} from '../../model';

export interface CheckRun {
  /** Known where a program ran the command; a paste has none. */
  exitCode?: number;
  /** The start of the output was dropped. */
  cut?: boolean;
  /** The command's text, so that a copy of it in the paste is not taken for its output. */
  command?: string;
}

const NO_TIME = '1970-01-01T00:00:00Z';

/** `/readyz` answers "ok" with no line end, so whatever comes next is joined to it. */
function linesOf(text: string): string[] {
  const lines = cleanText(text)
    .split('\n')
    .map((line) => line.trim());
  return lines.flatMap((line, index) => {
    if (!line.startsWith('ok') || line.startsWith('ok:')) return [line];
    const rest = line.slice('ok'.length);
    // A prompt that was seen before is that of a user whose name begins so.
    const isOwnPrompt = lines.slice(0, index).some((one) => one.startsWith(line));
    const isJoined = rest === END_OF_OUTPUT || (commandOn(rest) === '' && !isOwnPrompt);
    return isJoined ? ['ok', rest] : [line];
  });
}

const BARE_SIGN = /^[$#%+]/;
const USUAL_PROGRAM =
  /^(\S*\/)?(sudo|ssh|env|echo|cd|exit|clear|kubectl|etcdctl(\.sh)?|ansible\S*)$/;

/** `# old: 192.0.2.1` may be output. A prompt is sure by its shape, or by the program after it. */
function isSurelyTyped(line: string, typed: string, { command = '', exitCode }: CheckRun): boolean {
  const [program = ''] = typed.split(' ');
  if (program === '' || command.split(/[\s(]+/).includes(program)) return true;
  return exitCode === undefined && (!BARE_SIGN.test(line) || USUAL_PROGRAM.test(program));
}

/** What a command printed, without the prompts and the command that were copied with it. */
export class CheckOutput {
  readonly lines: string[] = [];
  /** Either output or typed. They can count against a check, and never for it. */
  readonly doubtful: string[] = [];
  /** The output is known to have been given to its end. */
  readonly hasEnd: boolean;
  readonly error: string | undefined;
  /** Why it could not be read as evidence. */
  fault: string | undefined;
  private observed: Observation[] | undefined;

  constructor(
    private readonly text: string,
    readonly run: CheckRun,
  ) {
    const own = new Set(run.command?.split('\n').map((line) => line.trim()));
    let isTyping = false;
    for (const line of linesOf(text)) {
      const typed = commandOn(line);
      const isCommand: boolean =
        isTyping || own.has(line) || (typed !== undefined && isSurelyTyped(line, typed, run));
      isTyping = isCommand && goesOn(line);
      if (isCommand || line === '' || isChatter(line)) continue;
      (typed === undefined ? this.lines : this.doubtful).push(line);
    }
    const isMarked = this.lines.at(-1) === END_OF_OUTPUT;
    if (isMarked) this.lines.pop();
    this.hasEnd = isMarked || run.exitCode === 0;
    const status = run.exitCode ? `exit status ${run.exitCode}` : undefined;
    this.error = this.lines.find(isErrorLine) ?? status;
  }

  /** Nothing is missing or hidden, as far as its start and its words go. */
  get isIntact(): boolean {
    return !this.run.cut && !this.text.includes(MASK);
  }

  get ranOnNoHost(): boolean {
    return /No hosts matched|hosts list is empty|no hosts to target|Could not match supplied host/i.test(
      this.text,
    );
  }

  observations<Kind extends EvidenceKind>(kind: Kind): ObservationOf<Kind>[] {
    this.observed ??= this.read();
    return ofKind(this.observed, kind);
  }

  private read(): Observation[] {
    try {
      return readEvidence({ content: this.text.replaceAll('\0', ''), at: NO_TIME }).observations;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.fault = error.problems.find(({ cause }) => cause.includes('cut short'))?.cause;
      return [];
    }
  }
}

const LONGEST_QUOTE = 200;

/** Results are stored, so it is masked. It is cut between words, as half a secret is not known as one. */
export function quoted(text: string): string {
  const masked = maskText(text).replaceAll('\0', '');
  if (masked.length <= LONGEST_QUOTE) return masked;
  return `${masked.slice(0, LONGEST_QUOTE).replace(/\S*$/, '')}…`;
}

export function pass(summary: string): CheckResult {
  return { outcome: 'pass', summary, differences: [] };
}

export function fail(differences: Difference[]): CheckResult {
  const [{ subject, expected, found }] = differences as [Difference];
  const more = differences.length > 1 ? ` ${differences.length - 1} more differ.` : '';
  return {
    outcome: 'fail',
    summary: `${subject}: expected ${expected}, found ${found}.${more}`,
    differences,
  };
}

export function cannotTell(summary: string, differences: Difference[] = []): CheckResult {
  return { outcome: 'cannot-tell', summary, differences };
}

/** For output in which `what` was looked for and not found. */
export function unreadable(output: CheckOutput, what: string): CheckResult {
  if (output.fault) return cannotTell(output.fault);
  if (output.error) return cannotTell(`The command failed: ${quoted(output.error)}`);
  return cannotTell(
    output.lines.length === 0 ? 'There is no output.' : `The output does not hold ${what}.`,
  );
}

/** All that a machine can tell is right. */
export function leftToRead(summary: string): CheckResult {
  return { ...cannotTell(summary), needsReading: true };
}

/** An author's command may print no last line, and then only a person can say that it is all there. */
export function mayBeCutShort({ run }: CheckOutput, differences: Difference[] = []): CheckResult {
  if (run.command === undefined || run.command.includes(END_OF_OUTPUT)) {
    return cannotTell(
      `The output may be cut short: it does not end in "${END_OF_OUTPUT}". Run the whole command, and give all that it prints.`,
      differences,
    );
  }
  return differences.length > 0
    ? fail(differences)
    : leftToRead('The output is right as far as it goes. Confirm that it is all there.');
}
