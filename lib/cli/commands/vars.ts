import type { Command } from 'commander';
import {
  decodeFile,
  explainVariable,
  findRelease,
  parseExtraVars,
  parseYaml,
  type ExplainedAssignment,
  type VariableExplanation,
} from '@/lib/core/inventory';
import {
  describeProblem,
  InputError,
  type Layer,
  type ValueMap,
  type VariableSource,
} from '@/lib/core/model';
import { printable } from '../inventory-text';
import { loadInventory, readRawFile } from '../read-files';
import { profileOption } from './cluster-options';

interface Options {
  kubespray: string;
  treatAs?: string;
  profile?: string;
  extraVars?: string[];
  json?: boolean;
}

const LAYER_LABEL: Record<Layer, string> = {
  'role-defaults': "Kubespray's default",
  'inventory-group': 'group variable',
  group_vars: 'group variable',
  'inventory-host': 'host variable',
  host_vars: 'host variable',
  'play-vars': 'set by the run; only -e overrides it',
  'role-vars': "Kubespray's role variable; only -e overrides it",
  'extra-vars': 'extra variable',
};

function readExtraVars(text: string, position: number): ValueMap {
  if (text.startsWith('@')) {
    const file = text.slice(1);
    const value = parseYaml(decodeFile(readRawFile(file)).text, file);
    if (value instanceof Map) return value;
    throw new InputError({
      file,
      cause: 'extra variables must be a mapping that is not encrypted',
    });
  }
  const { vars, unreadable } = parseExtraVars([text]);
  if (unreadable.length === 0 && (vars.size > 0 || /^(\{|$)/.test(text))) return vars;
  // The text is not repeated, since it may hold a password.
  throw new InputError({
    cause: `-e number ${position + 1} is not key=value, a JSON or YAML mapping, or @FILE.`,
  });
}

function describeSource({ layer, file, line, group }: VariableSource): string {
  if (file === null) return layer === 'extra-vars' ? '-e' : 'Ansible itself';
  return `${file}${line === null ? '' : `:${line}`} (${LAYER_LABEL[layer]}${group ? ` of ${group}` : ''})`;
}

function describeAssignment(assignment: ExplainedAssignment): string {
  const value =
    assignment.value === null && assignment.layer === 'role-defaults'
      ? ''
      : `${JSON.stringify(assignment.value)} from `;
  return value + describeSource(assignment);
}

function describe(explanation: VariableExplanation, host: string): string[] {
  const { name, state, value, source, raw, overridden, reason, presumed, ansibleInventory } =
    explanation;
  if (state === 'undefined') return [`${name} is not defined for ${host}.`];
  const lines = [
    state === 'known' ? `${name} = ${JSON.stringify(value)}` : `${name} is unknown: ${reason}.`,
  ];
  const add = (label: string, text: string): number => lines.push(`  ${label.padEnd(11)}${text}`);
  if (presumed !== undefined) add('otherwise', JSON.stringify(presumed));
  if (source) add('from', describeSource(source));
  if (raw !== null && JSON.stringify(raw) !== JSON.stringify(presumed ?? value))
    add('template', JSON.stringify(raw));
  for (const each of overridden) add('overrides', describeAssignment(each));
  if (ansibleInventory) add('note', ansibleInventory.explanation);
  return lines;
}

function run(path: string, host: string, name: string, options: Options): void {
  const release = findRelease(options.kubespray, options.treatAs);
  const extraVars = new Map(
    (options.extraVars ?? []).flatMap((text, position) => [...readExtraVars(text, position)]),
  );
  const { inventory, warnings } = loadInventory(path, options.profile);
  const notes = warnings.map(describeProblem);
  if (release.tag !== options.kubespray)
    notes.push(`the defaults are those of Kubespray ${release.tag}`);
  if (release.provisional) notes.push(`the facts about Kubespray ${release.tag} are provisional`);
  for (const note of notes) process.stderr.write(`warning: ${printable(note)}\n`);

  const explanation = explainVariable(inventory, release, host, name, extraVars);
  const lines = options.json
    ? [JSON.stringify(explanation, null, 2)]
    : describe(explanation, host).map(printable);
  process.stdout.write(`${lines.join('\n')}\n`);
}

export function registerVars(program: Command): void {
  program
    .command('vars')
    .description('show the value that a host gets in a Kubespray run, and what it overrode')
    .argument('<hosts-file>', 'a hosts file, or a folder or archive with one inventory')
    .argument('<host>', "the host's inventory name")
    .argument('<name>', 'the variable')
    .requiredOption('--kubespray <tag>', 'the Kubespray tag, such as v2.30.0')
    .option('--treat-as <tag>', 'a known tag that stands in for a fork or a newer tag')
    .addOption(profileOption())
    .option(
      '-e, --extra-vars <vars>',
      'key=value, JSON, YAML or @FILE, as for ansible-playbook',
      (text: string, earlier: string[] = []) => [...earlier, text],
    )
    .option('--json', 'print JSON, with secrets masked')
    .action(run);
}
