import { InputError, type SourceFile } from '../../../model';
import { lineEndOf } from '../encoding';

interface Splice {
  start: number;
  end: number;
  text: string;
  /** Of two insertions at one place, the one of lower rank comes first. */
  rank: number;
}

/** Gathers changes by their offsets in the original, and leaves every other character alone. */
export class TextEditor {
  /** The original, with its last line ended. */
  readonly text: string;
  private readonly lineEnd: string;
  private readonly splices: Splice[] = [];

  constructor(private readonly file: SourceFile) {
    this.lineEnd = lineEndOf(file.text);
    this.text = /(?:^|[\r\n])$/.test(file.text.slice(-1)) ? file.text : file.text + this.lineEnd;
  }

  /** Line ends in `text` become the file's own. */
  replace(start: number, end: number, text: string, rank = 0): void {
    this.splices.push({ start, end, text: text.replace(/\r\n|\r|\n/g, this.lineEnd), rank });
  }

  insertLines(offset: number, lines: readonly string[], rank = 0): void {
    this.replaceLines(offset, offset, lines, rank);
  }

  replaceLines(start: number, end: number, lines: readonly string[], rank = 0): void {
    if (start === end && lines.length === 0) return;
    this.replace(start, end, lines.map((line) => `${line}\n`).join(''), rank);
  }

  lineStart(offset: number): number {
    let start = offset;
    while (start > 0 && !'\r\n'.includes(this.text[start - 1]!)) start--;
    return start;
  }

  nextLineStart(offset: number): number {
    const rest = /[^\r\n]*(?:\r\n|\r|\n|$)/y;
    rest.lastIndex = offset;
    rest.test(this.text);
    return rest.lastIndex;
  }

  /** The blanks that begin the line of `offset`. */
  margin(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(offset), offset))![0];
  }

  result(): SourceFile {
    if (this.splices.length === 0) return this.file;
    const pieces: string[] = [];
    let copied = 0;
    this.splices.sort((a, b) => a.start - b.start || a.end - b.end || a.rank - b.rank);
    for (const { start, end, text } of this.splices) {
      pieces.push(this.text.slice(copied, start), text);
      copied = Math.max(copied, end);
    }
    // The original's tail, so that an untouched last line stays without a line end.
    const text = pieces.join('') + this.file.text.slice(copied);
    if (this.file.encoding === 'latin1' && /[^\0-\xff]/.test(text)) {
      const cause = 'this file is not UTF-8 and cannot hold the new text: save it as UTF-8 first';
      throw new InputError({ file: this.file.path, cause });
    }
    return { ...this.file, text };
  }
}
