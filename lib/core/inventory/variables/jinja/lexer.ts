import { Unknown, unsupported } from './operand';

export interface Token {
  kind: 'name' | 'integer' | 'float' | 'string' | 'symbol';
  text: string;
}

export type Piece = { kind: 'text'; text: string } | { kind: 'output' | 'tag'; tokens: Token[] };

const TOKEN_PATTERNS: [Token['kind'], RegExp][] = [
  ['name', /[A-Za-z_]\w*/y],
  ['float', /(?<!\.)\d+\.\d+(?!\w)/y],
  ['integer', /(?:0|[1-9]\d*)(?!\w)/y],
  ['string', /'[^']*'|"[^"]*"/y],
  ['symbol', /\*\*|\/\/|[=!<>]=|[-+*/%~<>=|.,:()[\]{}]/y],
];
const OPENING = /\{[{%#][-+]?/g;
const RAW_OPENING = /\s*raw\s*(?:-%\}\s*|%\})/y;
const RAW_CLOSING = /\{%([-+]?)\s*endraw\s*(?:\+%\}|-%\}\s*|%\}\n?)/g;
const SPACE = /[ \t\n]*/y;
// Ansible turns on trim_blocks: a tag or comment takes the newline after it.
const OUTPUT_END = /-\}\}\s*|\}\}/y;
const TAG_END = /\+%\}|-%\}\s*|%\}\n?/y;
const COMMENT_END = /\+#\}|-#\}\s*|#\}\n?/g;

export function syntaxError(): never {
  throw new Unknown('its Jinja is not valid, or uses syntax that Quorate does not evaluate');
}

class Scanner {
  position = 0;

  constructor(readonly source: string) {}

  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.source);
    if (match) this.position = pattern.lastIndex;
    return match;
  }
}

export function splitTemplate(template: string): Piece[] {
  const scanner = new Scanner(template.replace(/\n$/, ''));
  const pieces: Piece[] = [];
  const addText = (from: number, to: number | undefined, trimmed: boolean): void => {
    const whole = scanner.source.slice(from, to);
    const text = trimmed ? whole.trimEnd() : whole;
    if (text) pieces.push({ kind: 'text', text });
  };

  for (;;) {
    const start = scanner.position;
    const opening = scanner.take(OPENING);
    addText(start, opening?.index, opening?.[0][2] === '-');
    if (!opening) return pieces;

    if (opening[0][1] === '#') {
      if (!scanner.take(COMMENT_END)) syntaxError();
    } else if (opening[0][1] === '{') {
      pieces.push({ kind: 'output', tokens: readTokens(scanner, OUTPUT_END) });
    } else if (scanner.take(RAW_OPENING)) {
      const from = scanner.position;
      const closing = scanner.take(RAW_CLOSING) ?? syntaxError();
      addText(from, closing.index, closing[1] === '-');
    } else {
      pieces.push({ kind: 'tag', tokens: readTokens(scanner, TAG_END) });
    }
  }
}

function readTokens(scanner: Scanner, end: RegExp): Token[] {
  const tokens: Token[] = [];
  let openBraces = 0;
  for (;;) {
    scanner.take(SPACE);
    if (openBraces === 0 && scanner.take(end)) return tokens;
    const token = readToken(scanner);
    if (token.text === '{') openBraces += 1;
    if (token.text === '}') openBraces -= 1;
    // Between {{ and }} Ansible keeps backslashes as they are; in a tag they are escapes.
    const escapes = end === TAG_END ? /\\/ : /\\['"]$/;
    if (token.kind === 'string' && escapes.test(token.text)) unsupported('a backslash escape');
    tokens.push(token);
  }
}

function readToken(scanner: Scanner): Token {
  for (const [kind, pattern] of TOKEN_PATTERNS) {
    const match = scanner.take(pattern);
    if (match) return { kind, text: match[0] };
  }
  return syntaxError();
}
