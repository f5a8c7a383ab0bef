import { InputError } from '../../../model';

export function isBlank(character: string): boolean {
  return character === ' ' || character === '\t';
}

/** True at the end of the text too. */
export function isLineEnd(character: string): boolean {
  return character === '\n' || character === '\r' || character === '';
}

export function isSeparator(character: string): boolean {
  return isBlank(character) || isLineEnd(character);
}

export interface Mark {
  position: number;
  line: number;
  lineStart: number;
}

/** A position in YAML text. */
export class Cursor implements Mark {
  position = 0;
  line = 1;
  lineStart = 0;
  /** How many flow collections are open. */
  flowDepth = 0;
  /** The first line indented with a tab. */
  tabIndentLine?: number;
  /** The first line with a tab that libyaml refuses but that has one meaning only. */
  strayTabLine?: number;
  private firstOnLineAt = -1;

  constructor(
    readonly text: string,
    readonly file: string,
    /** Set only for a second reading of a file that is indented with tabs. */
    readonly tabWidth = 0,
  ) {}

  get column(): number {
    if (this.tabWidth === 0) return this.position - this.lineStart;
    let tabs = 0;
    for (let at = this.lineStart; at < this.position && isBlank(this.text[at]!); at++) {
      if (this.text[at] === '\t') tabs++;
    }
    return this.position - this.lineStart + tabs * (this.tabWidth - 1);
  }

  /** Holds after `skipToToken`. */
  get isFirstOnLine(): boolean {
    return this.position === this.firstOnLineAt;
  }

  peek(offset = 0): string {
    return this.text.charAt(this.position + offset);
  }

  error(cause: string, line = this.line): InputError {
    return new InputError({ file: this.file, line, cause });
  }

  mark(): Mark {
    return { position: this.position, line: this.line, lineStart: this.lineStart };
  }

  rewind(mark: Mark): void {
    this.position = mark.position;
    this.line = mark.line;
    this.lineStart = mark.lineStart;
  }

  /** Consumes what a sticky pattern matches here. */
  take(pattern: RegExp): string {
    pattern.lastIndex = this.position;
    if (!pattern.test(this.text)) return '';
    const start = this.position;
    this.position = pattern.lastIndex;
    return this.text.slice(start, this.position);
  }

  atIndicator(indicator: string): boolean {
    return this.peek() === indicator && isSeparator(this.peek(1));
  }

  atMarker(marker: '---' | '...'): boolean {
    return (
      this.column === 0 && this.text.startsWith(marker, this.position) && isSeparator(this.peek(3))
    );
  }

  atDocumentEnd(): boolean {
    return this.position >= this.text.length || this.atMarker('---') || this.atMarker('...');
  }

  skipBlanks(): void {
    while (isBlank(this.peek())) this.position++;
  }

  skipRestOfLine(): void {
    while (!isLineEnd(this.peek())) this.position++;
  }

  takeLineBreak(): boolean {
    const next = this.peek();
    if (next !== '\n' && next !== '\r') return false;
    this.position += next === '\r' && this.peek(1) === '\n' ? 2 : 1;
    this.line++;
    this.lineStart = this.position;
    return true;
  }

  /** Passes blanks, comments and line breaks. */
  skipToToken(): void {
    for (;;) {
      const fromLineStart = this.column === 0;
      let tabs = false;
      for (let next = this.peek(); isBlank(next); next = this.peek()) {
        tabs ||= next === '\t';
        this.position++;
      }
      const isEmpty = this.peek() === '#' || isLineEnd(this.peek());
      if (fromLineStart && this.flowDepth === 0) this.noteIndentation(tabs, isEmpty);
      if (!isEmpty) {
        if (fromLineStart) this.firstOnLineAt = this.position;
        return;
      }
      this.skipRestOfLine();
      if (!this.takeLineBreak()) return;
    }
  }

  private noteIndentation(tabs: boolean, isEmpty: boolean): void {
    const first = this.text[this.lineStart];
    if (isEmpty) {
      if (first === '\t') this.strayTabLine ??= this.line;
      return;
    }
    if (tabs) this.tabIndentLine ??= this.line;
  }
}
