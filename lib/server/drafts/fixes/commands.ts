// Fixes to a command that the author typed or edited. What to write is the finding's remedy.
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path/posix';
import type { DraftStep } from '@/lib/contract/draft';
import {
  besideHosts,
  describeCluster,
  findRelease,
  PLAYBOOK_FILE,
  playbookCall,
  playbookWord,
} from '@/lib/core/inventory';
import { playbookSchema, type Playbook } from '@/lib/core/model';
import { commandLine, quote } from '@/lib/core/shell';
import type { Candidate, Proposer, Situation } from './candidate';
import { entryIndex, stepEntries, withSteps } from './steps';

const PROGRAM = /\bansible-playbook(?=\s)/g;
const PLAYBOOK = /(?<=\s)(?![-@])(?:[\w./-]+\.ya?ml|kubernetes_sigs\.kubespray\.\w+)(?=\s|$)/g;
const INVENTORY_FLAG = /(?<=\s)(-i\s*|--inventory(?:-file)?[ =])("[^"]*"|'[^']*'|\S+)/;
const LIMIT_FLAG = / +(-l *|--limit[ =])("[^"]*"|'[^']*'|\S+)/g;

const playbooksOf = (files: readonly string[]): Playbook[] =>
  files.flatMap((file) => playbookSchema.options.filter((one) => PLAYBOOK_FILE[one] === file));

/** The entry with its command rewritten, if the author wrote or edited that. */
function rewritten(
  { finding, result }: Situation,
  entry: DraftStep | undefined,
  rewrite: (run: string) => string | undefined,
): DraftStep | undefined {
  if (entry?.type === 'run') {
    const run = rewrite(entry.run);
    return run === undefined ? undefined : { ...entry, run };
  }
  const step = result.plan.steps.find(({ id }) => id === finding.step);
  if (entry?.type !== 'generated' || !entry.edit?.run || !step || !('command' in step))
    return undefined;
  const [run, was] = [rewrite(step.command), result.generatedCommands.get(entry.id)];
  return run === undefined ? undefined : { ...entry, edit: { ...entry.edit, run, was } };
}

/**
 * Only a step with one playbook run is rewritten, so that the edit cannot land on another, and only
 * from the program on: a container engine has an `-i` and an `-e` of its own.
 */
function rewriting(
  situation: Situation,
  label: string,
  rewrite: (run: string) => string,
): Candidate[] {
  const entries = stepEntries(situation);
  const index = entryIndex(situation);
  const entry = rewritten(situation, entries[index], (run) => {
    if (run.match(PROGRAM)?.length !== 1) return undefined;
    const start = run.search(PROGRAM);
    const next = run.slice(0, start) + rewrite(run.slice(start));
    return next === run ? undefined : next;
  });
  return entry ? [{ label, edit: withSteps(situation, entries.with(index, entry)) }] : [];
}

const withOption = (run: string, option: string): string =>
  run.replace(PROGRAM, (program) => `${program} ${option}`);

/** Takes `name=value` out of an `-e`, and the `-e` too if that was all it held. */
function withoutVariable(run: string, name: string): string {
  const assignment = `${name}=\\w+`;
  return run
    .replace(new RegExp(` +(-e *|--extra-vars[ =])(["']?)${assignment}\\2(?=\\s|$)`, 'g'), '')
    .replace(new RegExp(`(?<=["' ])${assignment} +| +${assignment}(?=["'])`, 'g'), '');
}

function passVariables(situation: Situation, vars: Record<string, boolean>): Candidate[] {
  const option = `-e ${quote(JSON.stringify(vars))}`;
  return rewriting(situation, `Pass ${option}`, (run) =>
    withOption(Object.keys(vars).reduce(withoutVariable, run), option),
  );
}

function passInventory(situation: Situation): Candidate[] {
  const { inventory, inventoryPath } = situation.request;
  const isContained = inventory.profile?.via === 'container';
  const path = isContained
    ? besideHosts(inventory, inventoryPath, basename(inventoryPath))
    : inventoryPath;
  const option = `-i ${quote(path)}`;
  return rewriting(situation, `Pass ${option}`, (run) =>
    INVENTORY_FLAG.test(run) ? run.replace(INVENTORY_FLAG, () => option) : withOption(run, option),
  );
}

function runPlaybook(situation: Situation, file?: string, unlimited = false): Candidate[] {
  const [known] = playbooksOf(file ? [file] : []);
  const playbook = known ? playbookWord(situation.request.inventory.profile, known) : file;
  const label = `Run ${playbook ?? 'it'}${unlimited ? ' with no --limit' : ' instead'}`;
  return rewriting(situation, label, (run) => {
    const inventory = INVENTORY_FLAG.exec(run)?.[2];
    const renamed = run.replace(PLAYBOOK, (path) =>
      path === inventory ? path : (playbook ?? path),
    );
    return unlimited ? renamed.replace(LIMIT_FLAG, '') : renamed;
  });
}

function leaveOutHosts(situation: Situation): Candidate[] {
  const { hosts = [] } = situation.finding;
  const option = `--limit=${quote(hosts.map((host) => `!${host}`).join(','))}`;
  return rewriting(situation, `Pass ${option}`, (run) =>
    run.match(LIMIT_FLAG) ? run : withOption(run, option),
  );
}

function renameHost(situation: Situation, from: string, to: string): Candidate[] {
  return rewriting(situation, `Write ${to} for ${from}`, (run) =>
    run.replace(/[\w.-]+/g, (word) => (word === from ? to : word)),
  );
}

function gatherFacts(situation: Situation, playbooks: string[]): Candidate[] {
  const index = entryIndex(situation);
  if (index < 0) return [];
  const { inventory, inventoryPath, tag, treatAs } = situation.request;
  const cluster = describeCluster(inventory, findRelease(tag, treatAs));
  const step: DraftStep = {
    key: randomUUID(),
    type: 'run',
    run: commandLine(playbookCall(cluster, inventoryPath, playbooksOf(playbooks))),
    on: '',
    title: 'Gather facts from every host',
  };
  const steps = stepEntries(situation).toSpliced(index, 0, step);
  return [{ label: 'Gather facts before this step', edit: withSteps(situation, steps) }];
}

export const commandFixes: Proposer = (situation) => {
  const { remedy } = situation.finding;
  switch (remedy?.type) {
    case 'pass-variables':
      return passVariables(situation, remedy.vars);
    case 'pass-become':
      return rewriting(situation, 'Pass -b', (run) => withOption(run, '-b'));
    case 'pass-inventory':
      return passInventory(situation);
    case 'leave-out-hosts':
      return leaveOutHosts(situation);
    case 'run-playbook':
      return runPlaybook(situation, remedy.playbook, remedy.unlimited);
    case 'rename-host':
      return renameHost(situation, remedy.from, remedy.to);
    case 'gather-facts':
      return gatherFacts(situation, remedy.playbooks);
    default:
      return [];
  }
};
