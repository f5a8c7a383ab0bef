// Jinja calls these tests: the words after `is`.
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
import { COMPARISONS } from './operators';
import { plugins, runPlugin, type Plugin } from './plugin';
import { asInteger, asText, compare, numberIn, toText } from './python';
import { matches } from './regex';

const OPERATOR_WORDS = new Map(
  Object.entries({ eq: '==', '=': '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' }),
);

/** Orders versions as Ansible's default, loose, comparison does. */
export function compareVersions(left: string, right: string): number {
  const [ours, theirs] = [versionParts(left), versionParts(right)];
  for (const [position, part] of ours.slice(0, theirs.length).entries()) {
    const order = compare(part, theirs[position]!);
    if (order !== 0) return order;
  }
  return ours.length - theirs.length;
}

export const minorOf = (version: string): number => Number(version.split('.')[1]);

function versionParts(version: string): Value[] {
  if (version === '') wrongType('version');
  const parts = version.split(/(\d+|[a-z]+|\.)/).filter((part) => part !== '' && part !== '.');
  return parts.map((part) => (/^\d+$/.test(part) ? Number(part) : part));
}

function satisfiesVersion(subject: Value, [other, word = 'eq']: Value[]): boolean {
  const operator = asText(word, 'version');
  const holds = COMPARISONS.get(OPERATOR_WORDS.get(operator) ?? operator) ?? wrongType('version');
  return holds(compareVersions(asText(subject, 'version'), other ? toText(other) : ''), 0);
}

function comparing(operator: string): Plugin<boolean> {
  return [1, 1, (left, [right]) => COMPARISONS.get(operator)!(left, right!)];
}

const PREDICATES = plugins<boolean>({
  none: [0, 0, (value) => value === null],
  true: [0, 0, (value) => value === true],
  false: [0, 0, (value) => value === false],
  boolean: [0, 0, (value) => typeof value === 'boolean'],
  string: [0, 0, (value) => typeof value === 'string'],
  number: [0, 0, (value) => typeof value === 'bigint' || numberIn(value) !== undefined],
  mapping: [0, 0, (value) => value instanceof Map],
  even: [0, 0, (value) => asInteger(value, 'even') % 2 === 0],
  odd: [0, 0, (value) => asInteger(value, 'odd') % 2 !== 0],
  divisibleby: [
    1,
    1,
    (value, [by]) => asInteger(value, 'divisibleby') % asInteger(by || null, 'divisibleby') === 0,
  ],
  '== eq equalto': comparing('=='),
  '!= ne': comparing('!='),
  '< lt': comparing('<'),
  '<= le': comparing('<='),
  '> gt': comparing('>'),
  '>= ge': comparing('>='),
  in: comparing('in'),
  'version version_compare': [1, 2, satisfiesVersion],
  match: [1, 1, (value, [pattern], budget) => matches(value, pattern, true, budget)],
  search: [1, 1, (value, [pattern], budget) => matches(value, pattern, false, budget)],
});

export function isPredicate(name: string): boolean {
  return name === 'defined' || name === 'undefined' || PREDICATES.has(name);
}

export function applyPredicate(
  name: string,
  subject: Operand,
  args: Operand[],
  budget: Budget,
): boolean {
  if (name === 'defined' || name === 'undefined') {
    if (args.length > 0) unsupported(`the ${name} test with arguments`);
    if (subject instanceof Unknown) throw obstacle(subject);
    return subject instanceof Undefined === (name === 'undefined');
  }
  const values = args.map((arg) => settle(arg, budget));
  const predicate = PREDICATES.get(name);
  const label = predicate ? `the ${name} test` : 'a test';
  return runPlugin(predicate, label, settle(subject, budget), values, budget);
}
