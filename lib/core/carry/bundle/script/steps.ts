import {
  does,
  type Edits,
  type Manifest,
  type Piece,
  type Plan,
  type Rewind,
  type Step,
  type StepEdit,
} from '../../../model';
import { commandLine, quote } from '../../../shell';
import { asFoundBackup, FIRST_RUN_QUESTION, isWithheld, rewindText } from '../edits';
import { lookFor, nextMove, type CheckStep, type Look, type Sighting } from '../look-first';
import { INVENTORY, maySettle, methodOf, type Method } from '../methods';
import { checkCondition, needsReading, workCondition } from './judges';
import { hereDocument, printable, prose, words } from './text';

type Shell = Extract<Method, { script: string }>;

/** Each entry is a statement, and only its first line may be indented. */
const indent = (statements: readonly string[]): string[] => statements.map((one) => `  ${one}`);

const call = (method: Shell): string =>
  method.by === 'hosts' ? `on_hosts ${words(method.hosts)}` : 'on_controller';

function pieceStatement(piece: Piece): string {
  if ('from' in piece)
    return `bytes ${piece.from} ${quote(piece.path)} ${piece.offset} ${piece.length}`;
  if ('text' in piece) return `printf %b ${printable(piece.text)}`;
  return 'base64' in piece ? `say ${quote(piece.base64)} | base64 -d` : 'false';
}

function fileStatements(edit: StepEdit): string[] {
  const isFile = (path: string): boolean => !path.endsWith('/.keep');
  const writes = edit.write
    .filter(({ path }) => isFile(path))
    .flatMap(({ path, pieces }) => [
      '{',
      ...indent(pieces.length > 0 ? pieces.map(pieceStatement) : [':']),
      `} | write ${quote(path)}`,
    ]);
  return [...writes, ...edit.remove.filter(isFile).map((path) => `remove ${quote(path)}`)];
}

function editStatements(edit: StepEdit, checksum: string): string[] {
  return [
    `if edit_gives ${words([edit.hostsFile, checksum])}; then`,
    ...indent(
      isWithheld(edit) ? ['edit_by_hand'] : ['edit_begins', ...fileStatements(edit), 'edit_ends'],
    ),
    'fi',
    'edited',
  ];
}

function rewindStatements(rewind: Rewind): string[] {
  const text = prose(rewindText(rewind));
  const work = [
    `if rewind_begins ${asFoundBackup(rewind)} ${text}; then`,
    ...indent([
      ...(rewind.holdsEdit ? [`choose ${prose(FIRST_RUN_QUESTION)} yes`] : []),
      `back_up ${asFoundBackup(rewind)}`,
      'stage',
      ...fileStatements(rewind),
      'edit_ends',
    ]),
    'fi',
  ];
  return [
    `if starts_from ${quote(rewind.checksum)}; then`,
    ...indent(isWithheld(rewind) ? [`stop ${text}`] : work),
    'fi',
  ];
}

function checkStatements(step: CheckStep, method: Shell): string[] {
  // The planner asks for tables, and they are all that the script reads.
  const mayBeNoTable =
    step.origin === 'author' &&
    ['nodes', 'etcd-members', 'etcd-health'].includes(step.expectation.type);
  const condition = mayBeNoTable
    ? `is_no_table || { ${checkCondition(step)}; }`
    : checkCondition(step);
  const reading = `read_by_person ${prose(step.expected)}`;
  const ending = mayBeNoTable ? `if is_no_table; then ${reading}; else passed; fi` : 'passed';
  return [
    hereDocument('script', method.script),
    'started',
    ...(step.waitMinutes === undefined
      ? []
      : [`deadline=$(($(date +%s) + ${Math.ceil(step.waitMinutes * 60)}))`]),
    `until ${call(method)}; ${condition}; do ${maySettle(step) ? 'not_yet' : 'check_failed'}; done`,
    needsReading(step) ? reading : ending,
  ];
}

function workEnding(plan: Plan, step: Step): string {
  const otherwise = step.optional ? 'record step-skipped; settle SKIPPED' : 'fail';
  const judged = `if ${workCondition(plan, step)}; then worked; else work_failed; ${otherwise}; fi`;
  if (step.kind !== 'command' || !does(step, 'playbook')) return judged;
  const reading = `read_by_person ${prose('No failed or unreachable host in the recap, wherever that went.')}`;
  return `if exited_0 && [ -z "$(recaps)" ]; then ${reading}; el${judged}`;
}

/** A mount's `~` stays outside the quotes, as `commandLine` has it. */
export function commandWords(argv: readonly string[]): string {
  const written = argv.map((word, index) => {
    if (word === INVENTORY) return word;
    return argv[index - 1] === '-v' ? commandLine(['-v', word]).slice('-v '.length) : quote(word);
  });
  return written.join(' ');
}

function playbookStatements(
  plan: Plan,
  step: Step,
  method: Extract<Method, { by: 'playbook' }>,
): string[] {
  return [
    ...(method.confirms ? ["choose 'Kubespray asks whether to wipe these hosts.' yes"] : []),
    'started',
    `playbook ${commandWords(method.argv)}`,
    workEnding(plan, step),
  ];
}

function work(plan: Plan, edits: Edits, step: Step): string[] {
  const method = methodOf(plan, step);
  if (method.by === 'edit') {
    const edit = edits.steps.find(({ id }) => id === step.id)!;
    return editStatements(edit, step.kind === 'inventory' ? step.checksum : '');
  }
  if (method.by === 'person') {
    const place = step.where.on === 'hosts' ? step.where.hosts.join(', ') : 'the controller';
    const task = 'command' in step ? `${method.reason} Run it yourself, on ${place}:` : step.why;
    const command = 'command' in step ? [hereDocument('cat', step.command)] : [];
    return [
      `say ${prose(task)}`,
      ...command,
      `say ${prose(`Expected: ${step.expected}`)}`,
      // With no recap to show for it, a playbook's result is only a person's word.
      step.kind === 'command' && does(step, 'playbook')
        ? 'by_person command'
        : 'by_person playbook',
    ];
  }
  if (method.by === 'playbook') return playbookStatements(plan, step, method);
  if (step.kind === 'check') return checkStatements(step, method);
  return [
    hereDocument('script', method.script),
    'started',
    call(method),
    'show',
    workEnding(plan, step),
  ];
}

/** Sets `$move` and `$seen` by the same table as the runner's. */
function lookStatements(plan: Plan, step: Step, look: Look): string[] {
  const run = (check: CheckStep): string[] => {
    const method = methodOf(plan, check) as Shell;
    return [hereDocument('script', method.script), call(method), 'show'];
  };
  const then = (seen: Sighting, text: string): string =>
    `move=${quote(nextMove(step, look, seen)).replace(/^done$/, "'done'")} seen=${prose(text)}`;
  const { members, nodeGone } = look;
  const nodeLook = (seen: Sighting, text: string): string[] =>
    nodeGone
      ? [
          ...run(nodeGone),
          `if ${checkCondition(nodeGone)}; then`,
          `  ${then({ ...seen, nodeGone: true }, `${text}The Node is gone.`)}`,
          'elif succeeded && lists_nodes; then',
          `  ${then({ ...seen, nodeGone: false }, `${text}The Node is still listed.`)}`,
          'fi',
        ]
      : [];
  const unknown = then({}, 'This script cannot tell what the last attempt did.');
  if (!members) return [unknown, ...nodeLook({}, '')];
  const checks = [{ ...members.check, expectation: members.before }, members.check];
  if (checks.some(needsReading)) return [unknown, ...run(members.check)];
  const [before, after] = checks.map(checkCondition);
  const isAfter = 'The members are already as the step should leave them. ';
  return [
    unknown,
    ...run(members.check),
    `if ${before}; then`,
    `  ${then({ members: 'before' }, 'The members are as they were before the step.')}`,
    `elif ${after}; then`,
    ...indent([then({ members: 'after' }, isAfter), ...nodeLook({ members: 'after' }, isAfter)]),
    'fi',
  ];
}

function holdStatements(plan: Plan, { approval }: Manifest, { id, hold }: Step): string[] {
  const isLastChance = id === plan.pointOfNoReturn;
  if (hold === undefined && !isLastChance) return [];
  const text = [isLastChance && 'POINT OF NO RETURN.', hold && `HOLD. Go on only if: ${hold}`];
  const second = isLastChance && approval?.secondPersonAtPointOfNoReturn ? ' second-person' : '';
  return [`hold ${prose(text.filter(Boolean).join(' '))}${second}`];
}

function stepBlock(
  plan: Plan,
  edits: Edits,
  manifest: Manifest,
  step: Step,
  number: number,
): string[] {
  let body = work(plan, edits, step);
  const look = lookFor(plan, step);
  if (look) {
    body = [
      "move=''",
      'if recorded step-started; then # It was tried before: look first.',
      ...indent(lookStatements(plan, step, look)),
      'fi',
      'if [ -z "$move" ] || may_repeat "$move" "$seen"; then',
      ...indent(body),
      'fi',
    ];
  }
  const name = `${number} ${words([JSON.stringify(step.id), step.kind, step.phase])}`;
  const edit = edits.steps.find(({ id }) => id === step.id);
  return [
    `if begin ${name} ${prose(step.title)}${step.optional ? ' && is_wanted' : ''}; then`,
    ...indent([
      `on_failure=${prose(step.onFailure)}`,
      ...holdStatements(plan, manifest, step),
      ...body,
    ]),
    `fi # step ${number}`,
    ...(edit && step.kind === 'inventory'
      ? [`inventory_becomes ${words([edit.hostsFile, step.checksum])}`]
      : []),
  ];
}

export function stepBlocks(plan: Plan, edits: Edits, manifest: Manifest): string {
  const blocks = [
    ...(edits.rewinds ?? []).map(rewindStatements),
    ...plan.steps.map((step, index) => stepBlock(plan, edits, manifest, step, index + 1)),
  ];
  return blocks.map((block) => indent(block).join('\n')).join('\n\n');
}
