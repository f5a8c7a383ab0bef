// A command that a page wraps is pasted as two commands. These breaks are ones that a shell undoes.

interface Piece {
  text: string;
  /** Whether the text is inside single quotes, where a backslash continues nothing. */
  quoted: boolean;
}

/** In columns. Korean, Japanese and Chinese characters take two. */
export function printedWidth(text: string): number {
  return text.length + (text.match(/[\u1100-\u115f\u2e80-\ud7a3\uff00-\uff60]/g)?.length ?? 0);
}

/** Splits a line into pieces after each of which it may be broken. Follows quotes into `$(…)`. */
function piecesOf(line: string, open: string[]): Piece[] {
  const pieces: Piece[] = [];
  for (let index = 0; index < line.length;) {
    const inside = open.at(-1);
    const token = inside === "'" ? /[^]/uy : /\\[^]|\$\(|\$\{?\w+\}?|&&|\|\||\d?>[>&]?|[^]/uy;
    token.lastIndex = index;
    const [text] = token.exec(line)!;
    index += text.length;

    if (text === inside || (text === ')' && inside === '$(')) open.pop();
    else if (inside !== "'" && (text === '$(' || text === '"' || (text === "'" && inside !== '"')))
      open.push(text);
    pieces.push({ text, quoted: open.at(-1) === "'" });
  }
  return pieces;
}

const join = (pieces: Piece[]): string => pieces.map(({ text }) => text).join('');

/** Best after a space between words; else after a space or a comma inside one; else anywhere. */
function piecesBeforeBreak(head: Piece[]): number {
  const after = (isBreak: (piece: Piece, index: number) => boolean): number | undefined => {
    const count = head.findLastIndex(isBreak) + 1;
    return count > head.length / 4 ? count : undefined;
  };
  const followsOption = (index: number): boolean => / -[a-z]$/.test(join(head.slice(0, index)));
  return (
    after(({ text, quoted }, index) => text === ' ' && !quoted && !followsOption(index)) ??
    after(({ text, quoted }) => text === ' ' && !quoted) ??
    after(({ text }) => text === ' ' || text === ',') ??
    head.length
  );
}

function wrapLine(line: string, width: number, open: string[]): string[] {
  const pieces = piecesOf(line, open);
  const lines: string[] = [];
  let [start, prefix] = [0, ''];
  for (;;) {
    // Each piece takes a column at least, so the rest need not be measured.
    const ahead = pieces.slice(start, start + width + 1);
    if (prefix.length + printedWidth(join(ahead)) <= width) return [...lines, prefix + join(ahead)];
    let room = width - prefix.length - 2;
    const fitting = ahead.findIndex(({ text }) => (room -= printedWidth(text)) < 0);
    const count = piecesBeforeBreak(ahead.slice(0, Math.max(1, fitting)));
    const { quoted } = ahead[count - 1]!;
    const takesSpace = !quoted && ahead[count]?.text === ' ';
    const taken = ahead.slice(0, takesSpace ? count + 1 : count);
    lines.push(`${prefix}${join(taken)}${quoted ? "'" : ''}\\`);
    // No indent: copying from a PDF adds or drops leading spaces, which would split a word.
    prefix = quoted ? "'" : '';
    start += taken.length;
  }
}

/** The same command to a POSIX shell, in lines of at most about `width` characters. */
export function wrapCommand(command: string, width: number): string {
  // A backslash continues neither a comment nor the text of a here-document.
  if (/(^|\s)#|<<|\$'|`/.test(command)) return command;
  const open: string[] = [];
  const lines: string[] = [];
  for (const line of command.split('\n')) {
    const last = lines.at(-1);
    const joined = `${last} ${line.trimStart()}`;
    // After `&&` a space does what a new line does, and saves a line of paper.
    const joins = open.length === 0 && last?.endsWith(' &&') && printedWidth(joined) <= width;
    const wrapped = wrapLine(line, width, open);
    if (joins) lines[lines.length - 1] = joined;
    else lines.push(...wrapped);
  }
  return lines.join('\n');
}

/**
 * Whether the command means something else once its lines are trimmed, its runs of blanks shortened
 * and its empty lines dropped, as they are in text copied from a PDF.
 */
export function needsItsSpacing(command: string): boolean {
  const hereDocument = /<<[^\n]*\n([^]*)/.exec(command)?.[1]?.replace(/\n$/, '');
  if (hereDocument !== undefined && /^$|^ | $|\t| {2}/m.test(hereDocument)) return true;
  // The indent is all that parts the words around this continuation.
  if (/\S\\\n\s/.test(command)) return true;
  const withoutComments = command.replace(/^\s*#.*$/gm, '');
  const quotes = withoutComments.match(/\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"/g) ?? [];
  return quotes.some((quote) => /\t|\s{2}/.test(quote));
}
