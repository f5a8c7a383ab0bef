import { readInventory, profileFilesOf, textFile } from '../inventory';
import {
  InputError,
  mergeWords,
  type DraftStep,
  type GeneratedStepEdit,
  type Inventory,
  type InventorySource,
  type StepBody,
  type StepEntry,
  type StepNotes,
  type StepText,
  type Undo,
} from '../model';
import { commandLine, isLiteral, parseScript, UnreadableShell } from '../shell';
import { CommandReader, onlyReads } from '../simulate';

export const NOT_STATED = 'Not stated.';
const LONGEST_TITLE = 100;
const MINUTES = { inventory: 2, playbook: 15, command: 2, check: 1, manual: 5 };

function authored(id: string, title: string, where: StepText['where'], body: StepBody): DraftStep {
  return {
    ...body,
    id,
    title,
    where,
    origin: 'author',
    phase: 'change',
    why: 'Written by the author.',
    expected: body.kind === 'playbook' ? 'The recap shows failed=0 and unreachable=0.' : NOT_STATED,
    onFailure: 'Not stated: stop and ask the author.',
    backout: body.kind === 'check' ? 'None needed: it only reads.' : NOT_STATED,
    undo: { how: body.kind === 'check' ? 'none' : 'unstated' },
    estimatedMinutes: MINUTES[body.kind],
  };
}

const SAYS_NONE = /^none( needed)?\.?$/i;

function withNotes(step: DraftStep, notes: StepNotes): DraftStep {
  const { why = step.why, expected = step.expected, onFailure = step.onFailure } = notes;
  const { backout = step.backout, hold = step.hold } = notes;
  const stated: Undo = { how: SAYS_NONE.test(backout) ? 'none' : 'by-hand' };
  const undo = backout === step.backout ? step.undo : stated;
  return { ...step, why, expected, onFailure, backout, undo, ...(hold !== undefined && { hold }) };
}

/** The words of a command that is one plain `ansible-playbook` call, which needs no shell. */
function plainPlaybookCall(script: string): string[] | undefined {
  try {
    const { pipelines } = parseScript(script);
    const commands = pipelines.flatMap((pipeline) => (pipeline.uncertain ? [] : pipeline.commands));
    const [command] = commands;
    if (!command || pipelines.length + commands.length !== 2) return undefined;
    const argv = command.words.map(({ text }) => text);
    const isPlain =
      command.environment.size + command.writes.length === 0 &&
      command.words.every(isLiteral) &&
      !argv.some((word) => word.startsWith('~'));
    return isPlain && argv[0] === 'ansible-playbook' ? argv : undefined;
  } catch (error) {
    if (error instanceof UnreadableShell) return undefined;
    throw error;
  }
}

const isReadOnly = (script: string): boolean => new CommandReader().read(script).every(onlyReads);

function actingBody(script: string): StepBody {
  const argv = plainPlaybookCall(script);
  return argv ? { kind: 'playbook', argv } : { kind: 'command', command: script };
}

function bodyOf(script: string): StepBody {
  // An assignment reads nothing, but later steps depend on it, so it is no check.
  if (!isReadOnly(script) || /^(export |cd |\w+=)/.test(script)) return actingBody(script);
  return { kind: 'check', command: script, expectation: { type: 'read-by-person' } };
}

function titleOf(body: StepBody, script: string): string {
  const playbooks = body.kind === 'playbook' ? body.argv.filter((word) => /\.yml$/.test(word)) : [];
  const playbook = playbooks.findLast((word) => !/invent|hosts|^@/.test(word));
  const line = playbook ?? script.slice(0, 10 * LONGEST_TITLE).replace(/\s*\\?\n\s*/g, ' ');
  return `Run ${line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE)}…` : line}`;
}

const asScript = (run: string): string => run.replaceAll('\r\n', '\n').replace(/^\$ +/gm, '');

export function runStep(id: string, entry: Extract<StepEntry, { run: string }>): DraftStep {
  const script = asScript(entry.run);
  const body = bodyOf(script);
  if (entry.expect && body.kind !== 'check') {
    throw new InputError({
      cause: 'expect is for a command that only reads, and this one may not',
    });
  }
  if (entry.expect && body.kind === 'check') body.expectation = entry.expect;
  const where = entry.on
    ? { on: 'hosts' as const, hosts: [entry.on] }
    : { on: 'controller' as const };
  return withNotes(authored(id, entry.title ?? titleOf(body, script), where, body), entry);
}

/** The author's edit, made again in the generated command if that has changed since. */
function editedCommand({ run, was }: GeneratedStepEdit, generated: string): string {
  if (run === undefined) return generated;
  const merged = mergeWords({ original: was ?? generated, edited: run, newer: generated });
  if (merged !== undefined) return asScript(merged);
  throw new InputError({
    cause: `the generated command has changed in the part that you edited. Discard the edit, and make it again`,
  });
}

/** A check stays a check, with its expectation; and nothing else becomes one. */
function editedBody(step: DraftStep, script: string): StepBody {
  if (step.kind !== 'check') return actingBody(script);
  if (isReadOnly(script)) return { kind: 'check', command: script, expectation: step.expectation };
  throw new InputError({
    cause:
      'this step is a check, and the edited command is not known to only read. Keep it to reading, or type the command as a step of your own',
  });
}

/** One of the planner's steps, with what the author has changed and nothing else. */
export function editedStep(step: DraftStep, edit: GeneratedStepEdit): DraftStep {
  const noted = withNotes({ ...step, title: edit.title ?? step.title }, edit);
  const generated = commandOf(step);
  if (generated === undefined) {
    if (edit.run === undefined && edit.on === undefined) return noted;
    throw new InputError({ cause: `"${step.title}" has no command to edit` });
  }
  const script = editedCommand(edit, generated);
  if (script === generated && edit.on === undefined) return noted;

  const where = edit.on === undefined ? step.where : { on: 'hosts' as const, hosts: [edit.on] };
  if (script === generated) return { ...noted, where, origin: 'author' };
  const { argv, command, expectation, ...text } = noted as StepText & Record<string, unknown>;
  return { ...(text as StepText), ...editedBody(step, script), where, origin: 'author' };
}

export function commandOf(step: DraftStep): string | undefined {
  if (step.kind === 'playbook') return commandLine(step.argv);
  return 'command' in step ? step.command : undefined;
}

export function manualStep(id: string, entry: Extract<StepEntry, { manual: string }>): DraftStep {
  return withNotes(authored(id, entry.manual, { on: 'person' }, { kind: 'manual' }), entry);
}

/** A hosts file that comes with no variable files keeps those in force. The profile always stays. */
export function inventoryStep(id: string, before: Inventory, source: InventorySource): DraftStep {
  const { hostsFile, files } = before.source;
  const given = source.files.find(({ path }) => path === source.hostsFile)!;
  const extension = (path: string): string => /\.\w+$/.exec(path)?.[0] ?? '';
  // Under the present name the edit reads as a diff, and the commands' -i stays right.
  const path = extension(given.path) === extension(hostsFile) ? hostsFile : given.path;
  const variableFiles =
    source.files.length > 1
      ? [...source.files.filter((file) => file !== given), ...profileFilesOf(before)]
      : files.filter((file) => file.path !== hostsFile);
  const after = readInventory({ hostsFile: path, files: [{ ...given, path }, ...variableFiles] });
  return authored(
    id,
    'Edit the inventory',
    { on: 'controller' },
    { kind: 'inventory', before, after },
  );
}

export function hostsTextStep(id: string, before: Inventory, text: string): DraftStep {
  const { hostsFile } = before.source;
  return inventoryStep(id, before, { hostsFile, files: [textFile(hostsFile, text)] });
}
