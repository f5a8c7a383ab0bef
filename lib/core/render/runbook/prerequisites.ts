import { BOARD_NOTES, splitAssumptions, type BoardNote, type Plan } from '../../model';
import type { Block, Section } from '../document';
import { instantText } from '../labels';
import { boardNote, facts, listOf, sectionOf, stepsThat, tableOf } from '../parts';

function evidence({ evidence: uses = [] }: Plan): Block[] {
  if (uses.length === 0) {
    return [{ type: 'paragraph', text: 'No output from the live cluster went into this plan.' }];
  }
  const labelsByAge = new Map<string, string[]>();
  for (const { label, at, stale, complete } of uses) {
    const age = `${instantText(at, 'UTC')} UTC, ${stale ? 'stale' : 'fresh'} when planned`;
    if (!labelsByAge.has(age)) labelsByAge.set(age, []);
    labelsByAge.get(age)!.push(complete ? label : `${label} (partial)`);
  }
  const rows = [...labelsByAge].map(([age, labels]) => [age, labels.join(', ')]);
  return tableOf(['Taken', 'Evidence'], rows);
}

/** Of the notes that the author left out, those whose absence a board should notice. */
function notStated(plan: Plan): string {
  const expected: BoardNote[] = ['escalation', 'rehearsal'];
  if (stepsThat(plan, 'snapshot').length > 0) expected.push('snapshotLocation', 'lastRestoreTest');
  const missing = expected.filter((note) => !plan.board?.[note]);
  const names = missing.map((note) => BOARD_NOTES[note].toLowerCase());
  return names.length > 0 ? `The author has not stated: ${names.join(', ')}.` : '';
}

export function prerequisitesSection(plan: Plan): Section[] {
  const { seen, assumed } = splitAssumptions(plan.assumptions);
  const notes = ['snapshotLocation', 'lastRestoreTest', 'rehearsal'] as const;
  const missing = notStated(plan);
  return sectionOf('Evidence and assumptions', [
    ...evidence(plan),
    ...listOf('The evidence shows:', seen),
    ...listOf('The plan assumes:', assumed),
    ...facts(notes.map((note) => boardNote(plan, note))),
    ...(missing ? [{ type: 'paragraph' as const, text: missing }] : []),
  ]);
}
