import { Float, type Value } from '../../../model';
import { applyFilter, type Call } from './filters';
import { METHODS } from './methods';
import { settle, Unknown, unsupported, wrongType, type Budget, type Operand } from './operand';
import { applyOperator, attributeOf, formatText, itemOf } from './operators';
import { runPlugin } from './plugin';
import { applyPredicate } from './predicates';
import { asInteger, asText, checkedInteger, isTruthy } from './python';
import type { Arguments, Expression } from './syntax';

export interface Scope {
  lookUp(name: string): Operand;
  budget: Budget;
}

type Node<Kind> = Extract<Expression, { kind: Kind }>;

export function evaluate(node: Expression, scope: Scope): Operand {
  return scope.budget.nested(() => evaluateNode(node, scope));
}

export function valueOf(node: Expression, scope: Scope): Value {
  return settle(evaluate(node, scope), scope.budget);
}

function evaluateNode(node: Expression, scope: Scope): Operand {
  switch (node.kind) {
    case 'literal':
      return node.value;
    case 'name':
      return scope.lookUp(node.name);
    case 'list':
      return node.items.map((item) => evaluate(item, scope));
    case 'tuple':
      return unsupported('a tuple');
    case 'mapping':
      return new Map(
        node.entries.map(([key, item]) => [
          asText(valueOf(key, scope), 'a key'),
          evaluate(item, scope),
        ]),
      );
    case 'attribute':
      return attributeOf(evaluate(node.of, scope), node.name);
    case 'index':
      return itemOf(evaluate(node.of, scope), valueOf(node.index, scope));
    case 'slice':
      return slice(node, scope);
    case 'call':
      return call(node, scope);
    case 'filter':
      return applyFilter(
        node.name,
        evaluate(node.of, scope),
        callOf(node.args, scope),
        scope.budget,
      );
    case 'test':
      return applyPredicate(
        node.name,
        evaluate(node.of, scope),
        positional(node.args, scope),
        scope.budget,
      );
    case 'not':
      return !isTruthy(valueOf(node.of, scope));
    case 'negate':
      return negate(valueOf(node.of, scope));
    case 'binary':
      return binary(node, scope);
    case 'conditional':
      if (isTruthy(valueOf(node.test, scope))) return evaluate(node.then, scope);
      return node.otherwise ? evaluate(node.otherwise, scope) : unsupported('"if" with no "else"');
  }
}

function negate(value: Value): Value {
  return value instanceof Float
    ? new Float(-value.value)
    : checkedInteger(-asInteger(value, '"-"'));
}

function binary({ operator, left, right }: Node<'binary'>, scope: Scope): Operand {
  const first = valueOf(left, scope);
  if (operator === 'and') return isTruthy(first) ? evaluate(right, scope) : first;
  if (operator === 'or') return isTruthy(first) ? first : evaluate(right, scope);
  if (right.kind !== 'tuple')
    return applyOperator(operator, first, valueOf(right, scope), scope.budget);

  const items = right.items.map((item) => valueOf(item, scope));
  if (operator === '%') return formatText(asText(first, '"%"'), items, scope.budget);
  return operator === 'in' ? applyOperator('in', first, items, scope.budget) : wrongType('a tuple');
}

function slice(node: Node<'slice'>, scope: Scope): Operand {
  const whole = valueOf(node.of, scope);
  const [from, to] = [node.from, node.to].map(
    (end) => end && asInteger(valueOf(end, scope), 'a slice'),
  );
  return (Array.isArray(whole) ? whole : asText(whole, 'a slice')).slice(from, to);
}

function call({ of, args }: Node<'call'>, scope: Scope): Operand {
  if (of.kind === 'name' && ['lookup', 'query', 'q'].includes(of.name)) {
    return new Unknown('it uses a lookup, which is never run');
  }
  if (of.kind !== 'attribute') unsupported('a function call');
  const subject = valueOf(of.of, scope);
  const values = positional(args, scope).map((arg) => settle(arg, scope.budget));
  return runPlugin(METHODS.get(of.name), `the ${of.name} method`, subject, values, scope.budget);
}

function callOf(args: Arguments, scope: Scope): Call {
  return {
    args: args.positional.map((arg) => evaluate(arg, scope)),
    named: new Map(args.named.map(([name, arg]) => [name, evaluate(arg, scope)])),
  };
}

function positional(args: Arguments, scope: Scope): Operand[] {
  return args.named.length > 0 ? unsupported('named arguments') : callOf(args, scope).args;
}
