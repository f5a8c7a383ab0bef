// The shells that a procedure opens and leaves: `ssh cp2`, `sudo -i`, …, `exit`.
import { parseScript, UNKNOWN, UnreadableShell, type ShellVariables } from '../../shell';
import { readSshCall } from '../../simulate';

const ANOTHER_SHELL =
  /^(?:(?:sudo|doas)(?: -[EH]| -i?u \S+)* (?:-[is]|--login|-iu \S+)|(?:sudo (?:-[EHi] )*)?(?:su(?: -l?| --login)?(?: \w+)?|(?:\/bin\/)?(?:ba|z)?sh(?: -l)?))$/;
const LEAVES = /^(?:exit(?: \d+)?|logout)$/;

/** Where a command was typed. */
export interface Machine {
  name: string;
  /** The name that `ssh` was given for it, if that is how it was reached. */
  login?: string;
}

interface Shell {
  /** Undefined on the machine where the procedure starts. */
  host: string | undefined;
  isRoot: boolean;
  /** The machine that the prompt named when `ssh` was typed. */
  openedFrom?: string;
}

export class Shells {
  private readonly open: Shell[] = [];
  private readonly variables: ShellVariables = new Map();

  get isRoot(): boolean {
    return this.open.at(-1)?.isRoot ?? false;
  }

  get isRemote(): boolean {
    return this.open.at(-1)?.host !== undefined;
  }

  /** A prompt is the better witness: a transcript often leaves `exit` out. */
  machineAt(promptHost: string | undefined): Machine | undefined {
    const left = this.open.findIndex(({ openedFrom }) => openedFrom && openedFrom === promptHost);
    if (left >= 0) this.open.length = left;
    const host = this.open.at(-1)?.host;
    if (promptHost !== undefined) return { name: promptHost, login: host };
    return host === undefined ? undefined : { name: host, login: host };
  }

  leave(): void {
    this.open.pop();
  }

  /** Answers whether the command does nothing but open or leave a shell. */
  follow(command: string, promptHost: string | undefined): boolean {
    const words = this.wordsOf(command);
    const line = words.join(' ');
    if (LEAVES.test(line)) {
      this.leave();
      return true;
    }
    if (ANOTHER_SHELL.test(line)) {
      this.open.push({ host: this.open.at(-1)?.host, isRoot: /^(su|doas)/.test(line) });
      return true;
    }
    const call = words[0] === 'ssh' ? readSshCall(words.slice(1)) : undefined;
    if (!call || (call.script !== '' && !ANOTHER_SHELL.test(call.script))) return false;
    const isRoot = call.user === 'root' || /^(su|doas)/.test(call.script);
    this.open.push({ host: call.host, isRoot, openedFrom: promptHost });
    return call.isPlain && !call.host.includes(UNKNOWN);
  }

  /** None unless it is one plain command. */
  private wordsOf(command: string): string[] {
    try {
      const commands = parseScript(command, this.variables).pipelines.flatMap(
        (one) => one.commands,
      );
      if (commands.length !== 1 || commands[0]!.writes.length > 0) return [];
      return commands[0]!.words.map(({ text }) => text);
    } catch (error) {
      if (error instanceof UnreadableShell) return [];
      throw error;
    }
  }
}
