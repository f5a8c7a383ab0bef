import {
  fieldsOf,
  isLiteral,
  UnreadableShell,
  unsplit,
  WordReader,
  type ShellVariables,
  type Word,
} from './words';

export interface SimpleCommand {
  words: Word[];
  /** Set for this command alone, as in `NAME=value command`. */
  environment: Map<string, Word>;
  /** The files that its output is redirected into. */
  writes: string[];
  /** What it prints is sent to a file, or thrown away. */
  isRedirected?: boolean;
}

export interface Pipeline {
  commands: SimpleCommand[];
  /** It follows `||` or runs in the background, so whether or when it runs is not known. */
  uncertain: boolean;
}

export interface Script {
  pipelines: Pipeline[];
  substitutions: string[];
}

const BLANKS = /(?:[ \t\r]|\\\r?\n)+/y;
const COMMENT = /#[^\n]*/y;
const OPERATOR = /&&|\|\||\|&?|[;&\n]/y;
const REDIRECT = /\d?(?:>&\d|>&-|&>>?|>>|>\|?|<<<?|<)|&>>?/y;
const ASSIGNMENT = /([A-Za-z_]\w*)=/y;
const KEYWORDS = new Set(['if', 'for', 'while', 'until', 'case', 'function', 'select', '{']);

const FOR = /for\s+([A-Za-z_]\w*)\s+in(?=\s)/y;
const DO = /[;\s]+do\s/y;
const DONE = /done(?=[\s;&|<>]|$)/y;
const NOTHING_MORE = /;?\s*$/y;
const MOST_TURNS = 1000;

const emptyCommand = (): SimpleCommand => ({ words: [], environment: new Map(), writes: [] });

class ScriptParser {
  private readonly pipelines: Pipeline[] = [];
  private pipeline: Pipeline = { commands: [], uncertain: false };
  private command = emptyCommand();
  private readonly reader: WordReader;
  private turns = 0;

  constructor(
    source: string,
    private readonly variables: ShellVariables,
  ) {
    this.reader = new WordReader(source, variables);
  }

  parse(): Script {
    this.readCommands(false);
    this.endAt(';');
    return { pipelines: this.pipelines, substitutions: this.reader.substitutions };
  }

  private readCommands(inLoop: boolean): void {
    const { reader } = this;
    while (reader.position < reader.source.length) {
      if (reader.match(BLANKS) || reader.match(COMMENT)) continue;
      const isAtStart = this.command.words.length + this.pipeline.commands.length === 0;
      if (isAtStart && inLoop && reader.match(DONE)) return;
      if (isAtStart && this.unrollLoop()) continue;
      const redirect = reader.atPlaceholder() ? null : reader.match(REDIRECT);
      const operator = redirect ? null : reader.match(OPERATOR);
      if (redirect) this.readRedirect(redirect[0]);
      else if (operator) this.endAt(operator[0]);
      else this.readWord();
    }
    if (inLoop) throw new UnreadableShell('a loop is never closed', true);
  }

  /** Reads the body of a `for` once for each of its words. False where no loop starts here. */
  private unrollLoop(): boolean {
    const { reader } = this;
    const name = this.pipeline.uncertain ? undefined : reader.match(FOR)?.[1];
    if (name === undefined) return false;
    const words: Word[] = [];
    while (!reader.match(DO)) {
      reader.match(BLANKS);
      const start = reader.position;
      words.push(...fieldsOf(reader.readWord()));
      if (reader.position === start) {
        throw new UnreadableShell('a loop has no body', reader.match(NOTHING_MORE) !== null);
      }
    }
    const isListed = words.every((word) => isLiteral(word) && !/[*?[]/.test(word.text));
    if (!isListed || words.length === 0)
      throw new UnreadableShell('it loops over words that are known only when it runs');
    const body = reader.position;
    for (const word of words) {
      if (++this.turns > MOST_TURNS)
        throw new UnreadableShell(`its loops turn more than ${MOST_TURNS} times`);
      this.variables.set(name, word);
      reader.position = body;
      this.readCommands(true);
      reader.spend(reader.position - body);
    }
    if (reader.match(/[ \t]*&(?![&>])/y))
      throw new UnreadableShell('a loop runs in the background');
    return true;
  }

  private readRedirect(redirect: string): void {
    if (redirect.endsWith('<<') && !redirect.endsWith('<<<')) {
      throw new UnreadableShell('it has a here-document');
    }
    if (/>&[\d-]$/.test(redirect)) return;
    this.reader.match(BLANKS);
    const target = unsplit(this.reader.readWord()).text;
    if (/^[1&]?>/.test(redirect)) this.command.isRedirected = true;
    if (redirect.includes('>') && target !== '/dev/null') this.command.writes.push(target);
  }

  private readWord(): void {
    const { reader, command } = this;
    const declares = command.words.length === 0 || command.words[0]!.text === 'export';
    const assignment = declares ? reader.match(ASSIGNMENT) : null;
    const start = reader.position;
    const word = reader.readWord();
    if (assignment) {
      command.environment.set(assignment[1]!, unsplit(word));
    } else if (reader.position === start) {
      throw new UnreadableShell('it has a subshell, a function or an unusual space');
    } else if (command.words.length === 0 && KEYWORDS.has(word.text)) {
      throw new UnreadableShell('it has a loop or a condition');
    } else {
      command.words.push(...fieldsOf(word));
    }
  }

  private endAt(operator: string): void {
    const { command, pipeline } = this;
    const isEmpty = command.words.length + command.environment.size + command.writes.length === 0;
    // A line that ends in an operator goes on with the next line.
    if (isEmpty && operator === '\n') return;

    const onlyAssigns = command.words.length === 0 || command.words[0]!.text === 'export';
    if (onlyAssigns) command.environment.forEach((value, name) => this.variables.set(name, value));
    if (!isEmpty) pipeline.commands.push(command);
    this.command = emptyCommand();
    if (operator === '|' || operator === '|&') return;

    if (operator === '&') pipeline.uncertain = true;
    if (pipeline.commands.length > 0) this.pipelines.push(pipeline);
    this.pipeline = { commands: [], uncertain: operator === '||' };
  }
}

/**
 * Splits shell text into commands without running anything. Assignments are recorded in
 * `variables`, so that a later step can use them. Throws `UnreadableShell` on conditions and the like.
 */
export function parseScript(source: string, variables: ShellVariables = new Map()): Script {
  return new ScriptParser(source, variables).parse();
}
