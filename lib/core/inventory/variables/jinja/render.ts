import { UnsafeText, type Value } from '../../../model';
import { evaluate, valueOf, type Scope } from './evaluate';
import { itemsOf } from './filters';
import { Hidden, orUnknown, settle, Undefined, Unknown, type Operand } from './operand';
import { isTemplate, parseTemplate } from './parse-template';
import { isTruthy, toText } from './python';
import type { Expression, Statement } from './syntax';

/** It adds nothing to other text, but on its own Ansible refuses it. */
const NOTHING = new Unknown('its "if" is false and has no "else"');

/** Templates every string in a value. What cannot be known stays in its place, as a marker. */
export function renderValue(raw: Value, scope: Scope): Operand {
  if (typeof raw === 'string') return isTemplate(raw) ? renderTemplate(raw, scope) : raw;
  if (raw instanceof UnsafeText) return raw.text;
  if (Array.isArray(raw))
    return scope.budget.nested(() => raw.map((item) => renderValue(item, scope)));
  if (!(raw instanceof Map)) return raw;
  return scope.budget.nested(
    () => new Map([...raw].map(([key, item]) => [key, renderValue(item, scope)])),
  );
}

/** As in ansible-core 2.19: one output keeps its type, several are joined as text, none is null. */
function renderTemplate(template: string, scope: Scope): Operand {
  const statements = parseTemplate(template);
  if (statements instanceof Unknown) return statements;

  const outputs: Operand[] = [];
  const stopped = orUnknown(() => run(statements, scope, outputs));
  if (stopped) outputs.push(new Unknown(stopped.reason));
  if (outputs.length === 0) return null;
  const result = outputs.length === 1 ? outputs[0]! : concatenate(outputs, scope);
  if (typeof result !== 'string') return result;
  return result + '\n'.repeat(Math.max(0, finalNewlines(template) - finalNewlines(result)));
}

function finalNewlines(text: string): number {
  let count = 0;
  while (text[text.length - 1 - count] === '\n') count += 1;
  return count;
}

function concatenate(outputs: Operand[], { budget }: Scope): Operand {
  let text = '';
  for (const output of outputs) {
    if (output === NOTHING) continue;
    if (output instanceof Undefined) return output;
    const part =
      output instanceof Hidden ? output.shown : orUnknown(() => toText(settle(output, budget)));
    if (part instanceof Unknown) return new Unknown(part.reason, text + part.prefix);
    text += part;
  }
  budget.spendOnText(text.length);
  return text;
}

function run(
  statements: Statement[],
  outer: Scope,
  outputs: Operand[],
  locals = new Map<string, Operand>(),
): void {
  const scope: Scope = {
    budget: outer.budget,
    lookUp: (name) => (locals.has(name) ? locals.get(name)! : outer.lookUp(name)),
  };
  for (const statement of statements) {
    scope.budget.spend();
    if (statement.kind === 'text') {
      outputs.push(statement.text);
    } else if (statement.kind === 'output') {
      const output = outputOf(statement.value, scope);
      if (output !== null) outputs.push(output);
    } else if (statement.kind === 'set') {
      locals.set(statement.name, evaluate(statement.value, scope));
    } else if (statement.kind === 'if') {
      const branch = isTruthy(valueOf(statement.test, scope))
        ? statement.then
        : statement.otherwise;
      scope.budget.nested(() => run(branch, outer, outputs, locals));
    } else {
      const items = itemsOf(evaluate(statement.items, scope), scope.budget);
      items.forEach((item, index) => {
        const inner = new Map([[statement.name, item]]).set('loop', loopState(index, items.length));
        scope.budget.nested(() => run(statement.body, scope, outputs, inner));
      });
    }
  }
}

/** `{{ 'text' if flag }}` prints nothing when the flag is false. */
function outputOf(node: Expression, scope: Scope): Operand {
  if (node.kind !== 'conditional' || node.otherwise) return evaluate(node, scope);
  return isTruthy(valueOf(node.test, scope)) ? evaluate(node.then, scope) : NOTHING;
}

function loopState(index: number, length: number): Operand {
  const known = {
    index: index + 1,
    index0: index,
    first: index === 0,
    last: index === length - 1,
    length,
  };
  const state = new Map<string, Operand>(Object.entries(known));
  for (const name of ['revindex', 'revindex0', 'previtem', 'nextitem', 'depth', 'depth0']) {
    state.set(name, new Unknown(`it uses loop.${name}, which Quorate does not evaluate`));
  }
  return state;
}
