import { editInventory, secretsOf } from '../../inventory';
import {
  InputError,
  type DraftStep,
  type Inventory,
  type Step,
  type StepEntry,
  type StepNotes,
} from '../../model';
import { commandLine } from '../../shell';

// What a fix is made of, in the terms of a change file.

const LONGEST_TITLE = 200;

export function asTitle(text: string): string {
  return text.slice(0, LONGEST_TITLE);
}

/** A note is either written or left out, never empty. */
function notesOf({ why, expected, onFailure, hold, backout, undo }: DraftStep | Step): StepNotes {
  const notes = { why, expected, onFailure, hold, backout };
  if (undo?.how === 'none') notes.backout = 'None needed.';
  if (undo?.how === 'unstated') notes.backout = '';
  return Object.fromEntries(Object.entries(notes).filter(([, text]) => text));
}

/** A step as an author would write it, with its hold and its expectation. */
export function asEntries(step: DraftStep | Step): StepEntry[] {
  const { where } = step;
  const title = asTitle(step.title);
  const notes = notesOf(step);
  if (step.kind === 'manual' || step.kind === 'inventory') return [{ manual: title, ...notes }];
  const entry = {
    run: step.kind === 'playbook' ? commandLine(step.argv) : step.command,
    title,
    ...(step.kind === 'check' && { expect: step.expectation }),
    ...notes,
  };
  return where.on === 'hosts' ? where.hosts.map((on) => ({ ...entry, on })) : [entry];
}

/** The edited hosts file. A change can carry no other file, and a report must carry no secret. */
export function withNodeNames(
  inventory: Inventory,
  names: ReadonlyMap<string, string>,
): string | undefined {
  const { hostsFile, files } = inventory.source;
  const edits = [...names].map(([host, name]) => ({
    op: 'set-host-vars' as const,
    host,
    vars: new Map([['kube_override_hostname', name]]),
  }));
  try {
    const before = new Map(files.map(({ path, text }) => [path, text]));
    const after = editInventory(inventory, edits).source.files;
    const [edited, ...others] = after.filter(({ path, text }) => before.get(path) !== text);
    if (edited?.path !== hostsFile || others.length > 0) return undefined;
    return secretsOf(inventory).mask(edited.text) === edited.text ? edited.text : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
