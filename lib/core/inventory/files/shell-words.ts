import { InputError } from '../../model';

export interface Word {
  text: string;
  start: number;
  end: number;
}

const BLANKS = /[ \t\r\n]*/y;
const BLANKS_AND_COMMENTS = /(?:[ \t\r\n]+|#[^\n]*)*/y;
const BARE = /[^ \t\r\n'"\\]+/y;
const BARE_UNTIL_COMMENT = /[^ \t\r\n'"\\#]+/y;
/** Anything but bare words with single spaces between them. */
const NEEDS_SCANNING = /['"\\#\t\r\n]|  |^ | $|^$/;

function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

function closingQuote(text: string, start: number): number {
  const quote = text[start];
  for (let index = start + 1; index < text.length; index++) {
    if (text[index] === quote) return index;
    if (quote === '"' && text[index] === '\\') index++;
  }
  throw new InputError({ cause: `a ${quote} quote is never closed` });
}

/** Python's `shlex.split`, with positions. With `comments`, a `#` ends even a word. */
export function scanWords(text: string, comments: boolean): Word[] {
  const gap = comments ? BLANKS_AND_COMMENTS : BLANKS;
  const bare = comments ? BARE_UNTIL_COMMENT : BARE;
  const words: Word[] = [];
  let position = endOfMatch(gap, text, 0);
  while (position < text.length) {
    const start = position;
    let word = '';
    for (;;) {
      const bareEnd = endOfMatch(bare, text, position);
      word += text.slice(position, bareEnd);
      position = bareEnd;
      const next = text[position];
      if (next === '\\') {
        if (position + 1 === text.length) {
          throw new InputError({ cause: 'nothing follows the last backslash' });
        }
        word += text[position + 1];
        position += 2;
      } else if (next === '"' || next === "'") {
        const close = closingQuote(text, position);
        const inside = text.slice(position + 1, close);
        word += next === '"' ? inside.replace(/\\(["\\])/g, '$1') : inside;
        position = close + 1;
      } else break;
    }
    words.push({ text: word, start, end: position });
    position = endOfMatch(gap, text, position);
  }
  return words;
}

/** Throws InputError on a quote that is never closed. */
export function splitShellWords(text: string, { comments = false } = {}): string[] {
  if (!NEEDS_SCANNING.test(text)) return text.split(' ');
  return scanWords(text, comments).map((word) => word.text);
}
