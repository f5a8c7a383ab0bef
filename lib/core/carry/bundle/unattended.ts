// A plan's commands are written for a person at a terminal. A runner has none to give them.
import type { Plan } from '../../model';
import { ANSIBLE_DEFAULTS, PLAIN_OUTPUT } from './host-script';

/** The runner asks once, and answers through a script. */
const PROMPTS = ['--ask-vault-pass', '--ask-become-pass'];

/** What a runner sets for Ansible. An engine passes on those that are set, and shows no value. */
const PASSED_ON = [
  ...Object.keys({ ...PLAIN_OUTPUT, ...ANSIBLE_DEFAULTS }),
  'ANSIBLE_REMOTE_USER',
  ...['CONNECTION', 'BECOME', 'VAULT'].flatMap((use) => [
    `ANSIBLE_${use}_PASSWORD_FILE`,
    `QUORATE_${use}_PASSWORD`,
  ]),
].flatMap((name) => ['-e', name]);

export const isContained = ({ profile }: Plan): boolean => profile?.via === 'container';

/** The profile's own prompts, which the runner takes over. */
export function promptsOf({ profile }: Plan): string[] {
  return PROMPTS.filter((_, index) => [profile?.askVaultPass, profile?.askBecomePass][index]);
}

export function unattendedArgv(plan: Plan, argv: readonly string[]): string[] {
  const prompts = promptsOf(plan);
  const words = argv.filter((word) => !prompts.includes(word));
  const terminal = isContained(plan) ? words.indexOf('-it') : -1;
  return terminal < 0 ? words : words.toSpliced(terminal, 1, ...PASSED_ON);
}

export function unattendedScript(plan: Plan, script: string): string {
  const quiet = promptsOf(plan).reduce(
    (text, flag) => text.replace(new RegExp(` ${flag}(?=\\s|$)`, 'g'), ''),
    script,
  );
  if (!isContained(plan)) return quiet;
  return quiet.replace(/^(\s*(?:docker|podman) run --rm) -it /gm, `$1 ${PASSED_ON.join(' ')} `);
}

/** Such commands name the inventory's folder in other ways than `-i`, so they cannot be pointed elsewhere. */
export function needsPlannedPath(plan: Plan): boolean {
  const { extraVars = [], otherSources = [] } = plan.controller ?? {};
  const folder = plan.inventory.path.replace(/[^/]*$/, '');
  const namesFolder = (step: Plan['steps'][number]): boolean =>
    step.origin === 'planner' &&
    'command' in step &&
    step.command.includes(`@${folder}group_vars/`);
  const isFromFolder = extraVars.some(({ given }) => !plan.profile?.extraVars?.includes(given));
  return (
    isContained(plan) || isFromFolder || otherSources.length > 0 || plan.steps.some(namesFolder)
  );
}
