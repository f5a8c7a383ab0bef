import { createInterface, type Interface } from 'node:readline';
import { Writable } from 'node:stream';
import { print } from '../output';
import type { Interruption } from './interruption';
import { Stop } from '../stop';

const POLL_MS = 50;

/** Reads a line without showing it. Call it before any other question. */
export function askPassword(prompt: string): Promise<string> {
  if (!process.stdin.isTTY) {
    throw new Stop(`There is no terminal to ask for the ${prompt}. Give it as a file instead.`);
  }
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  process.stdout.write(`The ${prompt}: `);
  return new Promise<string>((resolve, reject) => {
    reader.once('line', resolve);
    reader.once('SIGINT', () => reader.close());
    reader.once('close', () => reject(new Stop('No password was given.')));
  }).finally(() => {
    reader.close();
    process.stdout.write('\n');
  });
}

/** Questions for the operator. Answers may also be piped in, a line each. */
export class Terminal {
  private reader: Interface | undefined;
  private readonly lines: string[] = [];
  private hasEnded = false;

  constructor(private readonly interruption: Interruption) {}

  private async listen(): Promise<void> {
    this.reader ??= createInterface({ input: process.stdin, terminal: false })
      .on('line', (line) => this.lines.push(line))
      .on('close', () => (this.hasEnded = true));
    this.reader.resume();
    if (!process.stdin.isTTY) return;
    // What was typed before the question was shown is no answer to it.
    await this.interruption.pause(POLL_MS);
    this.lines.length = 0;
  }

  /** Undefined where `isMoot` comes true first, as when somebody answers in the dashboard. */
  async ask(question: string, isMoot = (): boolean => false): Promise<string | undefined> {
    await this.listen();
    print([`? ${question}`]);
    try {
      for (; !isMoot(); await this.interruption.pause(POLL_MS)) {
        const line = this.lines.shift()?.trim();
        if (line) return line;
        if (line === undefined && this.hasEnded) {
          throw new Stop('This needs a person’s answer. Run the same command from a terminal.');
        }
      }
      return undefined;
    } finally {
      // Ansible and SSH may have questions of their own.
      if (!this.hasEnded) this.reader?.pause();
    }
  }

  /** Many lines, as they were typed. */
  async paste(): Promise<string> {
    await this.listen();
    print(['? Paste all of it, then type a dot on a line of its own.']);
    const endOf = (): number => this.lines.findIndex((line) => line.trim() === '.');
    while (endOf() < 0) {
      if (this.hasEnded) throw new Stop('The paste has no end. Type a dot on a line of its own.');
      await this.interruption.pause(POLL_MS);
    }
    if (!this.hasEnded) this.reader?.pause();
    return `${this.lines
      .splice(0, endOf() + 1)
      .slice(0, -1)
      .join('\n')}\n`;
  }

  /** `stop` is always among the answers. */
  async choose<Word extends string>(
    question: string,
    words: readonly Word[],
    isMoot?: () => boolean,
  ): Promise<Word | undefined> {
    for (;;) {
      const answer = await this.ask(`${question} Type ${words.join(', ')} or stop.`, isMoot);
      if (answer === undefined) return undefined;
      const typed = answer.toLowerCase();
      if (typed === 'stop') throw new Stop('Stopped. The same command resumes the run.');
      const word = words.find((one) => one === typed);
      if (word) return word;
    }
  }

  close(): void {
    this.reader?.close();
  }
}
