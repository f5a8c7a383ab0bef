/** Stands in a word's text for a part that is known only when the command runs. */
export const UNKNOWN = '\u0000';

/** Stands for a blank in an unquoted variable, at which the shell splits the word. */
const SPLIT = '\u0002';

export interface Word {
  /** With quotes removed and known variables filled in. */
  text: string;
  /** The shell text of each `$(…)` in the word, also those reached through a variable. */
  substitutions: string[];
}

export type ShellVariables = Map<string, Word>;

export function isLiteral(word: Word): boolean {
  return !word.text.includes(UNKNOWN);
}

/** The words that a command gets for this one. */
export function fieldsOf(word: Word): Word[] {
  if (!word.text.includes(SPLIT)) return [word];
  const texts = word.text.split(SPLIT).filter((text) => text !== '');
  return texts.map((text) => ({ ...word, text }));
}

/** The value of an assignment is never split. */
export function unsplit(word: Word): Word {
  return { ...word, text: word.text.replaceAll(SPLIT, ' ') };
}

/** Shell text that this reader does not cover, or that a shell would refuse. */
export class UnreadableShell extends Error {
  constructor(
    reason: string,
    /** A shell would ask for another line. */
    readonly isUnfinished = false,
  ) {
    super(reason);
  }
}

const WORD_END = /[\s;&|<>()]/;
/** What people write in a procedure where the reader must fill something in. */
const PLACEHOLDER = /<[A-Za-z][\w -]{0,40}(?<! )>/y;
const VARIABLE = /\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\}|\{[^}]*\}|[\d@*#?$!])/y;
/** bash makes several words of `w{01,02}`, and sh leaves it alone. */
const BRACES = /\{(?=[^\s{}]{0,200}?(?:,|\.\.)[^\s{}]{0,200}\})/y;
/** A run of what means nothing to the shell, in quotes or out; else one character. */
const ORDINARY = /[\w./:=,@%+-]+|[^]/y;
const DEEPEST_NESTING = 20;
const LONGEST_WORD = 200_000;
/** Characters that loops and variables repeat in one script. */
const MOST_REPEATED = 1_000_000;

/** Reads one word at a time from shell text. */
export class WordReader {
  position = 0;
  /** Every substitution met in the text itself, since each one runs. */
  readonly substitutions: string[] = [];
  private repeated = 0;

  constructor(
    readonly source: string,
    private readonly variables: ShellVariables,
  ) {}

  match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const found = pattern.exec(this.source);
    if (found) this.position += found[0].length;
    return found;
  }

  spend(characters: number): void {
    this.repeated += characters;
    if (this.repeated <= MOST_REPEATED) return;
    throw new UnreadableShell(`its loops and variables make more than ${MOST_REPEATED} characters`);
  }

  atPlaceholder(): boolean {
    PLACEHOLDER.lastIndex = this.position;
    return PLACEHOLDER.test(this.source);
  }

  readWord(): Word {
    const word: Word = { text: '', substitutions: [] };
    while (this.position < this.source.length) {
      const character = this.source[this.position]!;
      if (this.match(PLACEHOLDER) ?? this.match(BRACES)) word.text += UNKNOWN;
      else if (WORD_END.test(character)) break;
      else if (character === "'") word.text += this.readSingleQuoted();
      else if (character === '"') this.readDoubleQuoted(word);
      else if (character === '\\') word.text += this.readEscape(/[^]/);
      else this.readExpansionOrCharacter(word, SPLIT);
    }
    return word;
  }

  private readSingleQuoted(): string {
    const end = this.source.indexOf("'", this.position + 1);
    if (end < 0) throw new UnreadableShell('a single quote is never closed', true);
    const text = this.source.slice(this.position + 1, end);
    this.position = end + 1;
    return text;
  }

  private readDoubleQuoted(word: Word): void {
    this.position += 1;
    while (this.source[this.position] !== '"') {
      if (this.position >= this.source.length) {
        throw new UnreadableShell('a double quote is never closed', true);
      }
      if (this.source[this.position] === '\\') word.text += this.readEscape(/["\\$`]/);
      else this.readExpansionOrCharacter(word);
    }
    this.position += 1;
  }

  private readEscape(escapable: RegExp): string {
    const next = this.source[this.position + 1] ?? '';
    this.position += 2;
    if (next === '\n') return '';
    return escapable.test(next) ? next : `\\${next}`;
  }

  private readExpansionOrCharacter(word: Word, blank?: string): void {
    const script = this.readSubstitution();
    if (script !== undefined) {
      this.substitutions.push(script);
      word.substitutions.push(script);
      word.text += UNKNOWN;
      return;
    }
    const variable = this.match(VARIABLE);
    if (!variable && this.source.startsWith('${', this.position))
      throw new UnreadableShell('a ${ is never closed', true);
    if (!variable) {
      word.text += this.match(ORDINARY)![0];
      return;
    }
    if (/[`']|\$\(|[^{]=/.test(variable[0]))
      throw new UnreadableShell('the default of a variable in it runs or sets something');
    const value = this.variables.get(variable[1] ?? variable[2] ?? '');
    const text = value?.text ?? UNKNOWN;
    this.spend(text.length);
    word.text += blank ? text.replace(/\s/g, blank) : text;
    if (word.text.length > LONGEST_WORD) throw new UnreadableShell('a word in it is too long');
    if (!value?.substitutions.length) return;
    this.spend(word.substitutions.length + value.substitutions.length);
    word.substitutions = [...new Set([...word.substitutions, ...value.substitutions])];
  }

  private readSubstitution(): string | undefined {
    const backquoted = this.match(/`([^`]*)`/y);
    if (backquoted) return backquoted[1];
    if (!this.source.startsWith('$(', this.position)) return undefined;
    const start = this.position + 2;
    const end = this.closingParenthesis(start);
    this.position = end + 1;
    return this.source.slice(start, end);
  }

  private closingParenthesis(start: number): number {
    const open = ['('];
    for (let index = start; index < this.source.length; index += 1) {
      const character = this.source[index];
      const inside = open.at(-1);
      if (inside === "'") {
        if (character === "'") open.pop();
      } else if (character === '\\') {
        index += 1;
      } else if (inside === '"') {
        if (character === '"') open.pop();
        else if (character === '(' && this.source[index - 1] === '$') open.push('(');
      } else if (character === '(' || character === '"' || character === "'") {
        open.push(character);
      } else if (character === ')') {
        open.pop();
        if (open.length === 0) return index;
      }
      if (open.length > DEEPEST_NESTING) throw new UnreadableShell('it is nested too deeply');
    }
    throw new UnreadableShell('a $( is never closed', true);
  }
}
