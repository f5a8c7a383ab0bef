import type { Value } from '../../../model';
import {
  obstacle,
  settle,
  Undefined,
  Unknown,
  unsupported,
  wrongType,
  type Budget,
  type Operand,
} from './operand';
import { itemOf } from './operators';
import { runPlugin } from './plugin';
import { applyPredicate } from './predicates';
import { asItems, asText, isTruthy } from './python';
import { VALUE_FILTERS } from './value-filters';

export interface Call {
  args: Operand[];
  named: Map<string, Operand>;
}

/** The one keyword argument that a filter may be given. */
const KEYWORD = new Map(Object.entries({ default: 'boolean', d: 'boolean', map: 'attribute' }));

const SELECTION = /^(select|reject)(attr)?$/;

export function isFilter(name: string): boolean {
  const takesMarkers = ['default', 'd', 'ternary', 'extract', 'map'].includes(name);
  return takesMarkers || SELECTION.test(name) || VALUE_FILTERS.has(name);
}

export function applyFilter(name: string, subject: Operand, call: Call, budget: Budget): Operand {
  // `map` takes the name from a value, which must not be quoted.
  const label = isFilter(name) ? `the ${name} filter` : 'a filter';
  if ([...call.named.keys()].some((keyword) => keyword !== KEYWORD.get(name))) {
    unsupported(`${label} with named arguments`);
  }
  if (subject instanceof Unknown) return new Unknown(subject.reason);
  if (name === 'default' || name === 'd') return withDefault(subject, call, budget);
  if (name === 'ternary') return ternary(subject, call.args, budget);
  if (name === 'extract') return extract(subject, call.args, budget);
  if (name === 'map') return mapItems(itemsOf(subject, budget), call, budget);
  if (SELECTION.test(name)) {
    return selectItems(name, itemsOf(subject, budget), call.args, budget);
  }

  const filter = VALUE_FILTERS.get(name);
  // Ansible hands an undefined input on, so that a later `default` can still catch it.
  const isStrict = name === 'mandatory' || name === 'type_debug';
  if (filter && subject instanceof Undefined && !isStrict) return subject;
  const args = call.args.map((arg) => settle(arg, budget));
  return runPlugin(filter, label, settle(subject, budget), args, budget);
}

function withDefault(subject: Operand, { args, named }: Call, budget: Budget): Operand {
  const [fallback = '', alsoIfFalse = named.get('boolean') ?? false] = args;
  if (args.length + named.size > 2 || typeof alsoIfFalse !== 'boolean') wrongType('default');
  if (subject instanceof Undefined) return fallback;
  return alsoIfFalse && !isTruthy(settle(subject, budget)) ? fallback : subject;
}

function ternary(subject: Operand, args: Operand[], budget: Budget): Operand {
  if (args.length !== 2) unsupported('the ternary filter with those arguments');
  const [ifTrue, ifFalse] = args.map((arg) => settle(arg, budget));
  return isTruthy(settle(subject, budget)) ? ifTrue! : ifFalse!;
}

function extract(key: Operand, [container, ...rest]: Operand[], budget: Budget): Operand {
  if (container === undefined || rest.length > 1 || rest[0] === null) wrongType('extract');
  const keys = [key, ...rest.flat()].map((each) => settle(each, budget));
  return keys.reduce<Operand>(
    (inside, next) => itemOf(inside ?? wrongType('extract'), next),
    container,
  );
}

/** The items may themselves be undefined or unknown. */
export function itemsOf(subject: Operand, budget: Budget): Operand[] {
  const items = Array.isArray(subject) ? subject : asItems(settle(subject, budget), 'a loop');
  budget.spend(items.length);
  return items;
}

function follow(item: Operand, path: Operand | undefined): Operand {
  return asText(path as Value, 'an attribute')
    .split('.')
    .reduce(itemOf, item);
}

function mapItems(items: Operand[], { args, named }: Call, budget: Budget): Operand[] {
  if (named.size > 0 && args.length === 0) {
    return items.map((item) => follow(item, named.get('attribute')));
  }
  const [name, ...rest] = args;
  if (typeof name !== 'string' || named.size > 0) wrongType('map');
  const call = { args: rest, named };
  return items.map((item) => budget.nested(() => applyFilter(name, item, call, budget)));
}

function selectItems(filter: string, items: Operand[], args: Operand[], budget: Budget): Operand[] {
  const problem = args.map(obstacle).find(Boolean);
  if (problem) throw problem;
  const byAttribute = filter.endsWith('attr');
  const [name, ...rest] = args.slice(byAttribute ? 1 : 0);
  return items.filter((item) => {
    const subject = byAttribute ? follow(item, args[0]) : item;
    const passes =
      name === undefined
        ? isTruthy(settle(subject, budget))
        : applyPredicate(asText(name as Value, filter), subject, rest, budget);
    return passes === filter.startsWith('select');
  });
}
