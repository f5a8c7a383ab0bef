// Fixes to a command that the author typed. What to write is taken from the finding's own advice.
import { randomUUID } from 'node:crypto';
import type { DraftStep } from '@/lib/contract/draft';
import { commandLine, quote } from '@/lib/core/render/shell';
import type { Candidate, Proposer, Situation } from './candidate';
import { entryIndex, stepEntries } from './steps';

const PROGRAM = /\bansible-playbook(?=\s)/g;
const PLAYBOOK = /(?<=\s)(?![-@])[\w./-]+\.ya?ml(?=\s|$)/g;
const INVENTORY_FLAG = /(?<=\s)(-i\s*|--inventory(?:-file)?[ =])("[^"]*"|'[^']*'|\S+)/;
const ADVISED_VARIABLES = /-e '\{[^']*\}'/;

/** Only a step with one playbook run is rewritten, so that the edit cannot land on another. */
function rewriting(
  situation: Situation,
  label: string,
  rewrite: (run: string) => string,
): Candidate[] {
  const steps = situation.draft.steps ?? [];
  const index = entryIndex(situation);
  const step = steps[index];
  if (step?.type !== 'run' || step.run.match(PROGRAM)?.length !== 1) return [];
  const run = rewrite(step.run);
  return run === step.run ? [] : [{ label, edit: { steps: steps.with(index, { ...step, run }) } }];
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

const passVariables: Proposer = (situation) => {
  const option = ADVISED_VARIABLES.exec(situation.finding.fix)?.[0];
  if (!option) return [];
  const names = [...option.matchAll(/"(\w+)":/g)].map(([, name]) => name!);
  return rewriting(situation, `Pass ${option}`, (run) =>
    withOption(names.reduce(withoutVariable, run), option),
  );
};

const passOptions: Proposer = (situation) => {
  const { fix } = situation.finding;
  if (/ -b\b/.test(fix)) return rewriting(situation, 'Pass -b', (run) => withOption(run, '-b'));
  if (!/ -i\b/.test(fix)) return [];
  const option = `-i ${quote(situation.request.inventoryPath)}`;
  return rewriting(situation, `Pass ${option}`, (run) =>
    INVENTORY_FLAG.test(run) ? run.replace(INVENTORY_FLAG, () => option) : withOption(run, option),
  );
};

const LIMIT_FLAG = / +(-l *|--limit[ =])("[^"]*"|'[^']*'|\S+)/g;

const runAdvisedPlaybook: Proposer = (situation) => {
  const { fix } = situation.finding;
  const advised = /^(?:Run|Join it with) ([\w/-]+\.yml)\b/.exec(fix)?.[1];
  const unlimited = /\bno --limit/.test(fix);
  if (!advised && !unlimited) return [];
  const label = `Run ${advised ?? 'it'}${unlimited ? ' with no --limit' : ' instead'}`;
  return rewriting(situation, label, (run) => {
    const inventory = INVENTORY_FLAG.exec(run)?.[2];
    const renamed = run.replace(PLAYBOOK, (path) =>
      path === inventory ? path : (advised ?? path),
    );
    return unlimited ? renamed.replace(LIMIT_FLAG, '') : renamed;
  });
};

const leaveOutDownHosts: Proposer = (situation) => {
  const { fix, hosts = [] } = situation.finding;
  if (!fix.includes("--limit='!")) return [];
  const option = `--limit=${quote(hosts.map((host) => `!${host}`).join(','))}`;
  return rewriting(situation, `Pass ${option}`, (run) =>
    run.match(LIMIT_FLAG) ? run : withOption(run, option),
  );
};

const useInventoryName: Proposer = (situation) => {
  const right = /name for it: ([\w.-]+)\.$/.exec(situation.finding.fix)?.[1];
  const [wrong] = situation.finding.hosts ?? [];
  if (!right || !wrong) return [];
  return rewriting(situation, `Write ${right} for ${wrong}`, (run) =>
    run.replace(/[\w.-]+/g, (word) => (word === wrong ? right : word)),
  );
};

const gatherFacts: Proposer = (situation) => {
  const index = entryIndex(situation);
  const playbooks = /^Run (.*?), with no/
    .exec(situation.finding.fix)?.[1]
    ?.match(/playbooks\/\w+\.yml/g);
  if (index < 0 || !playbooks) return [];
  const run = commandLine([
    'ansible-playbook',
    '-i',
    situation.request.inventoryPath,
    '-b',
    ...playbooks,
  ]);
  const step: DraftStep = {
    key: randomUUID(),
    type: 'run',
    run,
    on: '',
    title: 'Gather facts from every host',
  };
  const steps = stepEntries(situation).toSpliced(index, 0, step);
  return [{ label: 'Gather facts before this step', edit: { steps } }];
};

export const COMMAND_FIXES: Record<string, Proposer> = {
  'string-boolean': passVariables,
  'kubespray-assert': passVariables,
  'unreachable-host': (situation) => [...passVariables(situation), ...leaveOutDownHosts(situation)],
  'ansible-options': passOptions,
  'wrong-playbook': runAdvisedPlaybook,
  'removal-target': useInventoryName,
  'facts-before-limit': gatherFacts,
};
