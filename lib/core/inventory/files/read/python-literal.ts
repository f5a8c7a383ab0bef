import { Float, UnsafeText, type Value, type ValueMap } from '../../../model';
import { limitError, LIMITS } from '../limits';
import { integerValue, keyText } from '../values';

const DIGITS = String.raw`\d+(?:_\d+)*`;
const EXPONENT = `e[-+]?${DIGITS}`;
const FLOAT = new RegExp(
  String.raw`(?:${DIGITS}\.(?:${DIGITS})?|\.${DIGITS})(?:${EXPONENT})?|${DIGITS}${EXPONENT}`,
  'iy',
);
const INTEGER = /0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|[1-9](?:_?\d)*|0(?:_?0)*/iy;
const STRING_START = /(?:rb|br|[rbu])?(?:'''|"""|'|")/iy;
const CONSTANT = /True|False|None|\.\.\.|set\(\)/y;
const CONSTANTS: Record<string, Value> = { True: true, False: false, None: null, '...': '...' };
const MAY_BE_LITERAL = /^\s*(?:[-+.\d'"[({]|True|False|None|set\(|[rbuRBU]{1,2}['"])/;
const DOTTED_NUMBERS = /^\d+\.\d+\./;

const ESCAPE = /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})|(.))/gs;
const ESCAPED = new Map([...'abfnrtv\\\'"'].map((name, at) => [name, '\x07\b\f\n\r\t\v\\\'"'[at]]));

const NOT_A_LITERAL = new Error('not a Python literal');

/** What `ast.literal_eval` makes of an INI value; the text itself where it is no literal. */
export function parsePythonLiteral(text: string): Value {
  if (!MAY_BE_LITERAL.test(text) || DOTTED_NUMBERS.test(text)) return text;
  try {
    return new LiteralReader(text).whole();
  } catch (error) {
    if (error === NOT_A_LITERAL) return text;
    throw error;
  }
}

function unescape(body: string): string {
  return body.replace(ESCAPE, (whole, octal?: string, hex?: string, other?: string) => {
    if (other !== undefined) {
      if ('xuUN'.includes(other)) throw NOT_A_LITERAL;
      return ESCAPED.get(other) ?? whole;
    }
    const code = octal ? parseInt(octal, 8) : parseInt(hex!.slice(1), 16);
    if (code > 0x10ffff) throw NOT_A_LITERAL;
    return String.fromCodePoint(code);
  });
}

class LiteralReader {
  private position = 0;

  constructor(private readonly text: string) {}

  whole(): Value {
    return this.tuple('', 0);
  }

  /** The next character that counts; empty at the end or at a comment. */
  private peek(): string {
    while (/[ \t\f]/.test(this.text.charAt(this.position))) this.position++;
    const next = this.text.charAt(this.position);
    return next === '#' ? '' : next;
  }

  private take(character: string): boolean {
    if (this.peek() !== character) return false;
    this.position += character.length;
    return true;
  }

  private match(pattern: RegExp): string | undefined {
    this.peek();
    pattern.lastIndex = this.position;
    const found = pattern.exec(this.text)?.[0];
    this.position += found?.length ?? 0;
    return found;
  }

  private value(depth: number): Value {
    if (depth > LIMITS.nesting) throw limitError('nesting');
    if (this.take('[')) return this.items(']', () => this.value(depth + 1));
    if (this.take('(')) return this.take(')') ? [] : this.tuple(')', depth + 1);
    if (this.take('{')) return this.take('}') ? new Map() : this.braces(depth + 1);
    const constant = this.match(CONSTANT);
    if (constant) return constant in CONSTANTS ? (CONSTANTS[constant] as Value) : [];
    return this.strings() ?? this.number();
  }

  private items<Item>(close: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(close)) {
      items.push(read());
      if (!this.take(',') && this.peek() !== close) throw NOT_A_LITERAL;
    }
    return items;
  }

  private tuple(close: string, depth: number): Value {
    const first = this.value(depth);
    if (this.take(close)) return first;
    if (!this.take(',')) throw NOT_A_LITERAL;
    return [first, ...this.items(close, () => this.value(depth))];
  }

  private braces(depth: number): ValueMap | Value[] {
    const pairs = this.items('}', () => ({
      key: this.value(depth),
      value: this.take(':') ? this.value(depth) : undefined,
    }));
    if (pairs.every(({ value }) => value === undefined)) {
      return [...new Set(pairs.map(({ key }) => key))];
    }
    return new Map(
      pairs.map(({ key, value }) => {
        const name = keyText(key);
        if (name === undefined || value === undefined) throw NOT_A_LITERAL;
        return [name, value];
      }),
    );
  }

  private number(): Value {
    const negative = this.match(/[-+]/y) === '-';
    const float = this.match(FLOAT)?.replaceAll('_', '');
    if (float) return new Float(negative ? -Number(float) : Number(float));
    const integer = this.match(INTEGER)?.replaceAll('_', '');
    // Python refuses longer integers too.
    if (!integer || integer.length > 4300) throw NOT_A_LITERAL;
    return integerValue(negative ? -BigInt(integer) : BigInt(integer));
  }

  /** Adjacent strings join. Ansible does not template bytes. */
  private strings(): Value | undefined {
    let joined: string | undefined;
    let bytes = false;
    for (let start = this.match(STRING_START); start; start = this.match(STRING_START)) {
      if (joined !== undefined && bytes !== /b/i.test(start)) throw NOT_A_LITERAL;
      bytes = /b/i.test(start);
      const body = this.until(start.replace(/^\w+/, ''));
      joined = (joined ?? '') + (/r/i.test(start) ? body : unescape(body));
    }
    return bytes ? new UnsafeText(joined!) : joined;
  }

  private until(quote: string): string {
    const start = this.position;
    while (!this.text.startsWith(quote, this.position)) {
      if (this.position >= this.text.length) throw NOT_A_LITERAL;
      this.position += this.text[this.position] === '\\' ? 2 : 1;
    }
    this.position += quote.length;
    return this.text.slice(start, this.position - quote.length);
  }
}
