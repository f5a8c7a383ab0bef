import type { Finding, Plan, PlanComparison } from '../../model';
import { canonicalJson } from '../../plan';
import { compareSteps, pairSteps, type Pairing } from './compare-steps';
import { planLines } from './plan-lines';

type Field = PlanComparison['fields'][number];

const MOST_LINES = 12;

/** Each item of `others` cancels one of `items`. */
function missingFrom<Item>(others: Item[], items: Item[], keyOf: (item: Item) => string): Item[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}

function linesOnlyIn(lines: string[], others: string[]): string {
  const own = missingFrom(others, lines, String);
  const more = own.length - MOST_LINES;
  return [...own.slice(0, MOST_LINES), ...(more > 0 ? [`and ${more} more`] : [])].join('\n');
}

function compareFields(before: Plan, after: Plan): Field[] {
  const older = planLines(before);
  return [...planLines(after)]
    .map(([name, next]) => {
      const old = older.get(name) ?? [];
      return { name, before: linesOnlyIn(old, next), after: linesOnlyIn(next, old) };
    })
    .filter((field) => field.before || field.after);
}

/** A finding that only follows its step to another number is the same finding. */
function compareFindings(
  before: Finding[],
  after: Finding[],
  { pairs }: Pairing,
): PlanComparison['findings'] {
  const renumbered = [...pairs].filter(
    ([next, old]) => next.number !== old.number && next.instruction === old.instruction,
  );
  const olderPlaces = new Map(renumbered.map(([, old], place) => [old.step.id, place]));
  const newerPlaces = new Map(renumbered.map(([next], place) => [next.step.id, place]));
  const keyed = (findings: Finding[], places: Map<string, number>): [string, Finding][] =>
    findings.map((finding) => {
      const { id, rule, severity, step = '', hosts, faults, remedy } = finding;
      const place = places.get(step);
      const typed = { place, rule, severity, hosts, faults, remedy };
      return [place === undefined ? id : canonicalJson(typed), finding];
    });
  const [older, newer] = [keyed(before, olderPlaces), keyed(after, newerPlaces)];
  const onlyIn = (items: typeof older, others: typeof older): Finding[] =>
    missingFrom(others, items, ([key]) => key).map(([, finding]) => finding);
  return { added: onlyIn(newer, older), gone: onlyIn(older, newer) };
}

function unnamedDifference(before: Plan, after: Plan): Field {
  const names = Object.keys({ ...before, ...after }) as (keyof Plan)[];
  const differing = names.filter(
    (name) => name !== 'digest' && canonicalJson(before[name]) !== canonicalJson(after[name]),
  );
  const where = differing.length > 0 ? `, in ${differing.join(', ')}` : '';
  return {
    name: 'Something else',
    before: '',
    after: `The plans differ in a detail that is not shown here${where}. Read this revision in full.`,
  };
}

/** Never empty where the digests differ. */
export function comparePlans(before: Plan, after: Plan): PlanComparison {
  const fields = compareFields(before, after);
  const pairing = pairSteps(before.steps, after.steps);
  const steps = compareSteps(pairing);
  const { added, gone } = compareFindings(before.findings, after.findings, pairing);
  const isEmpty = [fields, steps, added, gone].every(({ length }) => length === 0);
  if (isEmpty && before.digest !== after.digest) fields.push(unnamedDifference(before, after));
  return { fields, steps, findings: { added, gone } };
}
