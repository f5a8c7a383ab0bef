import { isBlank, isLineEnd, isSeparator, type Cursor } from './cursor';

const FLOW_INDICATORS = ',[]{}';

/** Passes blank lines, and gives what they fold to between two lines of one scalar. */
function foldBreaks(cursor: Cursor): string {
  let breaks = 0;
  for (cursor.skipBlanks(); cursor.takeLineBreak(); cursor.skipBlanks()) breaks++;
  return breaks === 1 ? ' ' : '\n'.repeat(Math.max(breaks - 1, 0));
}

function readPlainLine(cursor: Cursor): string {
  const { text, position: start } = cursor;
  const inFlow = cursor.flowDepth > 0;
  let end = start;
  for (let index = start; ; index++) {
    const character = text.charAt(index);
    if (isBlank(character)) continue;
    if (isLineEnd(character) || (character === '#' && (index === start || index > end))) break;
    if (character === ':') {
      const next = text.charAt(index + 1);
      if (isSeparator(next)) break;
      if (inFlow && `${FLOW_INDICATORS}?`.includes(next)) {
        throw cursor.error(`a space must follow ":" before "${next}"`);
      }
    }
    if (inFlow && FLOW_INDICATORS.includes(character)) break;
    end = index + 1;
  }
  cursor.position = end;
  return text.slice(start, end);
}

/** Later lines belong to the scalar while they are indented past `indent`. */
export function readPlain(cursor: Cursor, indent: number): string {
  let text = readPlainLine(cursor);
  while (cursor.peek() !== ':') {
    const end = cursor.mark();
    const joint = foldBreaks(cursor);
    const continues =
      joint !== '' && (cursor.flowDepth > 0 || cursor.column > indent) && !cursor.atDocumentEnd();
    const more = continues ? readPlainLine(cursor) : '';
    if (more === '') {
      cursor.rewind(end);
      break;
    }
    // A tab's width would decide whether this line continues the value.
    if (cursor.flowDepth === 0 && cursor.text[cursor.lineStart] === '\t') {
      cursor.tabIndentLine ??= cursor.line;
    }
    text += joint + more;
  }
  return text;
}

const ESCAPED = new Map(
  [...'0abt\tnvfre "/\\N_LP'].map((name, index) => [
    name,
    '\0\x07\b\t\t\n\v\f\r\x1b "/\\\x85\xa0\u2028\u2029'[index],
  ]),
);
const HEX_ESCAPE = /x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y;

function readEscape(cursor: Cursor): string {
  cursor.position++;
  if (isLineEnd(cursor.peek())) return foldBreaks(cursor).replace(' ', '');
  const hex = cursor.take(HEX_ESCAPE);
  if (hex) return String.fromCodePoint(parseInt(hex.slice(1), 16));
  const escaped = ESCAPED.get(cursor.peek());
  if (escaped === undefined) {
    throw cursor.error('a backslash in double quotes begins no known escape: use single quotes');
  }
  cursor.position++;
  return escaped;
}

const IN_SINGLE_QUOTES = /[^' \t\r\n]+/y;
const IN_DOUBLE_QUOTES = /[^"\\ \t\r\n]+/y;
const BLANKS = /[ \t]+/y;

export function readQuoted(cursor: Cursor): string {
  const quote = cursor.peek();
  const firstLine = cursor.line;
  let text = '';
  cursor.position++;
  for (;;) {
    if (cursor.atDocumentEnd()) throw cursor.error(`a ${quote} quote is never closed`, firstLine);
    text += cursor.take(quote === '"' ? IN_DOUBLE_QUOTES : IN_SINGLE_QUOTES);
    if (cursor.peek() === quote) {
      cursor.position++;
      if (quote === '"' || cursor.peek() !== "'") return text;
      text += "'";
      cursor.position++;
    } else if (cursor.peek() === '\\') {
      text += readEscape(cursor);
    } else {
      const blanks = cursor.take(BLANKS);
      text += isLineEnd(cursor.peek()) ? foldBreaks(cursor) : blanks;
    }
  }
}

const BLOCK_HEADER = /[|>](?:[-+][1-9]?|[1-9][-+]?)?/y;

function skipIndentation(cursor: Cursor, width: number): void {
  const blanks = cursor.tabWidth ? [' ', '\t'] : [' '];
  while (cursor.column < width && blanks.includes(cursor.peek())) cursor.position++;
}

/** A `|` or `>` scalar. Leaves the cursor at the end of its last line of text. */
export function readBlockScalar(cursor: Cursor, parentIndent: number): string {
  const header = cursor.take(BLOCK_HEADER);
  let end = cursor.mark();
  cursor.skipBlanks();
  if (cursor.peek() === '#') cursor.skipRestOfLine();
  if (!isLineEnd(cursor.peek())) throw cursor.error(`text must begin on the line after ${header}`);
  cursor.takeLineBreak();

  const stated = /\d/.exec(header);
  let indent = stated ? Math.max(parentIndent, 0) + Number(stated[0]) : undefined;
  let least = Math.max(parentIndent + 1, 1);
  let text = '';
  let breaks = 0;
  let previous: string | undefined;
  for (;;) {
    skipIndentation(cursor, indent ?? Infinity);
    least = Math.max(least, cursor.column);
    if (cursor.takeLineBreak()) {
      breaks++;
      continue;
    }
    indent ??= least;
    if (cursor.column < indent || cursor.peek() === '') break;
    const start = cursor.position;
    cursor.skipRestOfLine();
    const line = cursor.text.slice(start, cursor.position);
    const folds = header[0] === '>' && previous && !isBlank(previous[0]!) && !isBlank(line[0]!);
    text += (folds ? '\n'.repeat(breaks - 1) || ' ' : '\n'.repeat(breaks)) + line;
    previous = line;
    end = cursor.mark();
    breaks = Number(cursor.takeLineBreak());
  }
  cursor.rewind(end);
  if (header.includes('+')) return text + '\n'.repeat(breaks);
  return header.includes('-') || !text || breaks === 0 ? text : `${text}\n`;
}
