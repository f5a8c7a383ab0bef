import { Float, type Value } from '../../../model';
import { isFilter } from './filters';
import { syntaxError, type Token } from './lexer';
import { unsupported, type Budget } from './operand';
import { isPredicate } from './predicates';
import { checkedInteger } from './python';
import type { Arguments, Expression } from './syntax';

const CONSTANTS = new Map<string, Value>([
  ['true', true],
  ['True', true],
  ['false', false],
  ['False', false],
  ['none', null],
  ['None', null],
]);
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>=', 'in'];
/** Loosest first. Each level groups from the left, also `**`. */
const ARITHMETIC = [['+', '-'], ['~'], ['*', '/', '//', '%'], ['**']];

/** Recursive descent over the tokens of one `{{ }}` or `{% %}`. */
export class ExpressionParser {
  private position = 0;

  constructor(
    private readonly tokens: Token[],
    private readonly budget: Budget,
  ) {}

  accept(...texts: string[]): string | undefined {
    const text = this.peek();
    if (text === undefined || !texts.includes(text)) return undefined;
    this.position += 1;
    return text;
  }

  expect(text: string): void {
    if (!this.accept(text)) syntaxError();
  }

  name(): string {
    const token = this.tokens[this.position++];
    return token?.kind === 'name' ? token.text : syntaxError();
  }

  end(): void {
    if (this.position < this.tokens.length) syntaxError();
  }

  expression(): Expression {
    return this.budget.nested(() => {
      let then = this.unconditional();
      while (this.accept('if')) {
        const test = this.unconditional();
        const otherwise = this.accept('else') ? this.expression() : undefined;
        then = { kind: 'conditional', test, then, otherwise };
      }
      return then;
    });
  }

  unconditional(): Expression {
    return this.chain(['or'], () => this.chain(['and'], () => this.negation()));
  }

  private peek(ahead = 0): string | undefined {
    return this.tokens[this.position + ahead]?.text;
  }

  private chain(operators: string[], operand: () => Expression): Expression {
    let left = operand();
    for (let operator; (operator = this.accept(...operators));) {
      left = { kind: 'binary', operator, left, right: operand() };
    }
    return left;
  }

  private negation(): Expression {
    if (this.accept('not')) return { kind: 'not', of: this.budget.nested(() => this.negation()) };
    const left = this.arithmetic(0);
    const negated = this.peek(1) === 'in' && this.accept('not');
    const operator = this.accept(...COMPARISONS);
    if (!operator) return left;
    const comparison: Expression = { kind: 'binary', operator, left, right: this.arithmetic(0) };
    return negated ? { kind: 'not', of: comparison } : comparison;
  }

  private arithmetic(level: number): Expression {
    const operators = ARITHMETIC[level];
    if (operators) return this.chain(operators, () => this.arithmetic(level + 1));

    let of: Expression = this.accept('-') ? { kind: 'negate', of: this.path() } : this.path();
    for (let joint; (joint = this.accept('|', 'is'));) {
      of = joint === '|' ? this.filter(of) : this.test(of);
    }
    return of;
  }

  private filter(of: Expression): Expression {
    const name = this.pluginName('filter', isFilter);
    return { kind: 'filter', of, name, args: this.accept('(') ? this.args() : bare() };
  }

  private test(of: Expression): Expression {
    const negated = this.accept('not');
    const name = this.pluginName('test', isPredicate);
    const test: Expression = { kind: 'test', of, name, args: this.testArgs() };
    return negated ? { kind: 'not', of: test } : test;
  }

  /** One argument may go without brackets, as in `is divisibleby 2`. */
  private testArgs(): Arguments {
    if (this.accept('(')) return this.args();
    const next = this.tokens[this.position];
    if (!next || ['else', 'or', 'and'].includes(next.text)) return bare();
    return next.kind !== 'symbol' || next.text === '[' ? bare(this.path()) : bare();
  }

  /** Ansible refuses a name that does not exist even where it is never reached. */
  private pluginName(kind: string, isKnown: (name: string) => boolean): string {
    let name = this.name();
    while (this.accept('.')) name += `.${this.name()}`;
    name = name.replace(/^ansible\.builtin\./, '');
    return isKnown(name) ? name : unsupported(`the ${name} ${kind}`);
  }

  private args(): Arguments {
    const args = bare();
    this.separated(')', () => {
      if (this.peek(1) === '=') {
        const name = this.name();
        this.expect('=');
        args.named.push([name, this.expression()]);
      } else {
        if (args.named.length > 0) syntaxError();
        args.positional.push(this.expression());
      }
    });
    return args;
  }

  private separated<T>(closing: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.accept(closing)) {
      items.push(item());
      if (this.peek() !== closing) this.expect(',');
    }
    return items;
  }

  private path(): Expression {
    let of = this.primary();
    for (let joint; (joint = this.accept('.', '[', '('));) {
      if (joint === '(') of = { kind: 'call', of, args: this.args() };
      else if (joint === '[') of = this.subscript(of);
      else if (/^\d/.test(this.peek() ?? '')) of = { kind: 'index', of, index: this.primary() };
      else of = { kind: 'attribute', of, name: this.name() };
    }
    return of;
  }

  private subscript(of: Expression): Expression {
    const from = this.peek() === ':' ? undefined : this.expression();
    if (from && this.accept(']')) return { kind: 'index', of, index: from };
    this.expect(':');
    const to = this.peek() === ']' ? undefined : this.expression();
    this.expect(']');
    return { kind: 'slice', of, from, to };
  }

  private primary(): Expression {
    const { kind, text } = this.tokens[this.position++] ?? syntaxError();
    if (kind === 'string') return { kind: 'literal', value: text.slice(1, -1) };
    if (kind === 'integer') return { kind: 'literal', value: checkedInteger(Number(text)) };
    if (kind === 'float') return { kind: 'literal', value: new Float(Number(text)) };
    if (kind === 'name') {
      const value = CONSTANTS.get(text);
      return value === undefined ? { kind: 'name', name: text } : { kind: 'literal', value };
    }
    if (text === '[') return { kind: 'list', items: this.separated(']', () => this.expression()) };
    if (text === '{') return { kind: 'mapping', entries: this.separated('}', () => this.entry()) };
    if (text !== '(') syntaxError();
    if (this.peek() === ')') unsupported('an empty tuple');

    const first = this.expression();
    if (this.accept(')')) return first;
    this.expect(',');
    return { kind: 'tuple', items: [first, ...this.separated(')', () => this.expression())] };
  }

  private entry(): [Expression, Expression] {
    const key = this.expression();
    this.expect(':');
    return [key, this.expression()];
  }
}

function bare(...positional: Expression[]): Arguments {
  return { positional, named: [] };
}
