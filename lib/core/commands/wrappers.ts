import type { SimpleCommand } from '../shell/parse';
import type { Word } from '../shell/words';

/** Programs that run the rest of their command line, with their options that take a value. */
const WRAPPERS = new Map([
  ['sudo', ['-u', '-g']],
  ['env', ['-u']],
  ['time', []],
  ['command', []],
  ['watch', ['-n']],
  ['timeout', ['-k', '-s']],
]);

export function programOf(words: readonly Word[]): string {
  return words[0]?.text.split('/').at(-1) ?? '';
}

/** The command that `sudo`, `env` and the like would run. */
export function unwrap(command: SimpleCommand): Pick<SimpleCommand, 'words' | 'environment'> {
  const environment = new Map(command.environment);
  let { words } = command;
  while (WRAPPERS.has(programOf(words))) {
    const wrapper = programOf(words);
    let index = 1;
    for (; index < words.length; index += 1) {
      const word = words[index]!;
      const assignment = /^([A-Za-z_]\w*)=([^]*)$/.exec(word.text);
      if (assignment) environment.set(assignment[1]!, { ...word, text: assignment[2]! });
      else if (WRAPPERS.get(wrapper)!.includes(word.text)) index += 1;
      else if (!word.text.startsWith('-')) break;
    }
    // timeout's first operand is the duration.
    words = words.slice(wrapper === 'timeout' ? index + 1 : index);
  }
  return { words, environment };
}
