import { splitTemplate, syntaxError } from './lexer';
import { Budget, orUnknown, Unknown, unsupported } from './operand';
import { ExpressionParser } from './parse-expression';
import type { Statement } from './syntax';

const MAX_TEMPLATE_LENGTH = 20_000;
const MAX_CACHED = 2_000;
const parsed = new Map<string, Statement[] | Unknown>();

const OPENS_A_TAG = /\{[{%#]|^#jinja2:/;

export function isTemplate(text: string): boolean {
  return OPENS_A_TAG.test(text);
}

export function parseTemplate(template: string): Statement[] | Unknown {
  if (template.length > MAX_TEMPLATE_LENGTH) {
    return new Unknown(`its template is longer than ${MAX_TEMPLATE_LENGTH} characters`);
  }
  let statements = parsed.get(template);
  if (!statements) {
    statements = orUnknown(() => parse(template));
    if (parsed.size >= MAX_CACHED) parsed.clear();
    parsed.set(template, statements);
  }
  return statements;
}

interface Block {
  body: Statement[];
  closedBy?: string;
  /** The rest of the closing tag. */
  rest: ExpressionParser;
}

function parse(template: string): Statement[] {
  if (template.startsWith('#jinja2:')) unsupported('a #jinja2 header');
  if (template.includes('\r')) unsupported('a carriage return');
  const pieces = splitTemplate(template).reverse();
  const budget = new Budget();

  function block(...closers: string[]): Block {
    const body: Statement[] = [];
    for (let piece; (piece = pieces.pop());) {
      if (piece.kind === 'text') {
        body.push(piece);
        continue;
      }
      const rest = new ExpressionParser(piece.tokens, budget);
      const closedBy = piece.kind === 'tag' ? rest.accept(...closers) : undefined;
      if (closedBy) return { body, closedBy, rest };
      body.push(piece.kind === 'tag' ? tag(rest) : { kind: 'output', value: rest.expression() });
      rest.end();
    }
    return closers.length > 0 ? syntaxError() : { body, rest: new ExpressionParser([], budget) };
  }

  function bodyUntil(closer: string): Statement[] {
    const { body, rest } = budget.nested(() => block(closer));
    rest.end();
    return body;
  }

  function branches(parser: ExpressionParser): Statement {
    const test = parser.unconditional();
    const { body: then, closedBy, rest } = budget.nested(() => block('elif', 'else', 'endif'));
    let otherwise: Statement[] = [];
    if (closedBy === 'elif') otherwise = [budget.nested(() => branches(rest))];
    if (closedBy === 'else') otherwise = bodyUntil('endif');
    rest.end();
    return { kind: 'if', test, then, otherwise };
  }

  function tag(parser: ExpressionParser): Statement {
    const keyword = parser.accept('if', 'for', 'set') ?? syntaxError();
    if (keyword === 'if') return branches(parser);
    const name = parser.name();
    if (/^(loop|true|false|none)$/i.test(name)) syntaxError();
    parser.expect(keyword === 'set' ? '=' : 'in');
    if (keyword === 'set') return { kind: 'set', name, value: parser.expression() };
    return { kind: 'for', name, items: parser.unconditional(), body: bodyUntil('endfor') };
  }

  return block().body;
}
