// A whole stored step as lines of text, to be compared.
import type { Step } from '../../model';
import { canonicalJson } from '../../plan';

type KeysOf<Union> = Union extends unknown ? keyof Union : never;

/** These are told by `instructionOf`, `outlineOf` and `detailsOf` in ways of their own. */
type Told =
  | 'id'
  | 'title'
  | 'where'
  | 'command'
  | 'argv'
  | 'hold'
  | 'expected'
  | 'estimatedMinutes'
  | 'groups'
  | 'checksum'
  | 'patch';

const DETAIL_LABELS: Record<Exclude<KeysOf<Step>, Told>, string> = {
  why: 'Why',
  onFailure: 'If it fails',
  backout: 'Backout',
  undo: 'Undone by',
  expectation: 'The output must show',
  verifies: 'Proves',
  kind: 'Kind',
  task: 'Task',
  origin: 'Written by',
  phase: 'Phase',
  optional: 'May be skipped',
  wave: 'Wave',
  waitMinutes: 'Repeated for, in minutes',
  actions: 'Does',
  effects: 'Effects',
  joins: 'Joining',
  leaves: 'Leaving',
  masked: 'The diff hides values',
};

export const shortChecksum = (checksum: string): string =>
  checksum.replace(/^sha256:/, '').slice(0, 12);

/** A line for each part of a value, such as `The output must show, ready: w4, w5`. */
export function valueLines(label: string, value: unknown): string[] {
  if (value === undefined) return [];
  if (Array.isArray(value)) {
    if (value.every((item) => typeof item === 'string'))
      return [`${label}: ${value.join(', ') || 'none'}`];
    return value.map((item) => `${label}: ${canonicalJson(item)}`);
  }
  if (typeof value !== 'object' || value === null) {
    return String(value)
      .split('\n')
      .map((line) => `${label}: ${line}`);
  }
  // A stored plan has its keys in another order than a fresh one.
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.flatMap(([name, part]) => valueLines(`${label}, ${name}`, part));
}

/** An inventory edit is quoted, so that its own signs are not read as the comparison's. */
function instructionLines(step: Step): string[] {
  if (step.kind === 'manual') return [];
  if (step.kind !== 'inventory') return step.command.split('\n');
  const edits = step.patch.split('\n').filter((line) => /^[+-]/.test(line));
  return edits.map((line) => `| ${line}`);
}

/** What a step does and where, by which it is known again in another revision. */
export function instructionOf(step: Step): string[] {
  const { title, where } = step;
  const place = where.on === 'hosts' ? where.hosts.join(', ') : where.on;
  return [`# ${title}`, ...instructionLines(step), `# Where: ${place}`];
}

/** What is shown of every step that differs. */
export function outlineOf(step: Step): string[] {
  return [
    ...instructionOf(step),
    ...valueLines('# Hold', step.hold),
    ...valueLines('# Expect', step.expected),
    `# Estimate: ${step.estimatedMinutes} min`,
  ];
}

/** What is shown only where it differs. */
export function detailsOf(step: Step): string[] {
  const fields: Partial<Record<string, unknown>> = step;
  const labelled = Object.entries(DETAIL_LABELS).flatMap(([name, label]) =>
    valueLines(`# ${label}`, fields[name]),
  );
  if (step.kind !== 'inventory') return labelled;
  return [
    ...labelled,
    ...valueLines('# Hosts afterwards', step.groups),
    `# Inventory afterwards: ${shortChecksum(step.checksum)}`,
  ];
}

/** What an author writes of a step besides its outline. */
export function notesOf({ why, onFailure, backout }: Step): string[] {
  return Object.entries({ why, onFailure, backout }).flatMap(([name, text]) =>
    valueLines(`# ${DETAIL_LABELS[name as keyof typeof DETAIL_LABELS]}`, text),
  );
}
