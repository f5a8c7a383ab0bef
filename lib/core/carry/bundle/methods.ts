import { compareInventoryPaths, MASK } from '../../inventory';
import { hasNoSsh, runsPlaybook, type Plan, type Step } from '../../model';
import { quote } from '../../shell';
import { CommandReader, containersIn, flattened, readPlaybookCommand } from '../../simulate';
import { stepsSharingAShell } from './shell-state';
import { isContained, unattendedArgv, unattendedScript } from './unattended';

/** Stands for the hosts file: as a word of `argv`, and as shell text in a controller's script. */
export const INVENTORY = '"$QUORATE_INVENTORY"';

/** How a step is carried out. The runner and `run.sh` both follow it. */
export type Method =
  | { by: 'edit' }
  /** With `confirms`, the playbook would prompt; the runner asks instead, and `argv` says so. */
  | { by: 'playbook'; argv: string[]; confirms: boolean }
  | { by: 'controller'; script: string }
  | { by: 'hosts'; hosts: string[]; script: string }
  /** `reason` says why a step with a command is left to a person. */
  | { by: 'person'; reason?: string; atConsole?: true };

const CONFIRMED = /\b(?:skip|reset)_confirmation\b/;
const INTERACTIVE =
  /(?:^|[\s;&|/'"])(?:vim?|nano|emacs|less|watch|sudoedit|\$EDITOR)\s|\bkubectl\b.*\s(?:edit|-it|-w|--watch)(?:\s|$)/m;
const PLACEHOLDER = /<[A-Za-z][\w -]*>/;
const INVENTORY_OPTION = /\s(?:-[bv]*i\s*|--inv[a-z-]*[=\s]\s*)(\S+)/g;

const person = (reason: string): Method => ({ by: 'person', reason });
const ANOTHER_INVENTORY = person('It may name another inventory than the plan’s.');

const prompts = (step: Extract<Step, { command: string }>): boolean =>
  runsPlaybook(step, 'remove-node', 'reset') && !CONFIRMED.test(step.command);

const formOf = ({ controller }: Plan): { otherSources?: string[] } => ({
  otherSources: controller?.otherSources,
});

/** The ways in which a command names the plan's inventory. Undefined if it may name another. */
function inventoryPathsIn(plan: Plan, command: string): string[] | undefined {
  const actions = new CommandReader(formOf(plan)).read(command).flatMap(flattened);
  const named = actions.filter((one) => one.type === 'inventory');
  const paths = named.flatMap((one) => one.paths);
  const isPlanned = (path: string): boolean =>
    ['same', 'its-folder'].includes(compareInventoryPaths(path, plan.inventory.path));
  return named.some(({ isElsewhere }) => isElsewhere) || !paths.every(isPlanned)
    ? undefined
    : paths;
}

function withInventory(plan: Plan, argv: readonly string[]): string[] {
  const words = argv.flatMap((word, index) => {
    if (plan.controller?.otherSources.includes(word)) return word;
    if (/^(?:-[bv]*i|--inventory(?:-file)?)$/.test(argv[index - 1] ?? '')) return INVENTORY;
    return /^(?:-i.|--inventory(?:-file)?=)/.test(word) ? ['-i', INVENTORY] : word;
  });
  return words.includes(INVENTORY) ? words : words.toSpliced(1, 0, '-i', INVENTORY);
}

function playbookMethod(plan: Plan, step: Extract<Step, { kind: 'playbook' }>): Method {
  if (step.where.on !== 'controller') return person('It runs a playbook from another machine.');
  if (!inventoryPathsIn(plan, step.command)) return ANOTHER_INVENTORY;
  const start = step.argv.indexOf('ansible-playbook');
  if (start === 0 && isContained(plan)) return person('It runs outside the profile’s container.');
  const [launcher, written] = [step.argv.slice(0, start), step.argv.slice(start)];
  // In a container the hosts file keeps the path at which it is mounted.
  const argv = isContained(plan) ? written : withInventory(plan, written);
  const actions = readPlaybookCommand(argv.slice(1), { form: formOf(plan) });
  const call = actions.find((action) => action.type === 'playbook');
  if (!call) return person('Its options to ansible-playbook are not understood.');
  if (call.invocation.inventories.length !== 1) return ANOTHER_INVENTORY;
  const confirms = prompts(step);
  // An -e file of the profile's would outrank it anywhere earlier.
  const place = plan.controller?.extraVars.length && !argv.includes('--') ? argv.length : 1;
  const confirmed = confirms ? argv.toSpliced(place, 0, '-e', '{"skip_confirmation":true}') : argv;
  return { by: 'playbook', argv: unattendedArgv(plan, [...launcher, ...confirmed]), confirms };
}

/** `ansible all` with its options, for a step that runs on a host. */
export function adHocArgv(plan: Plan): string[] {
  const { controller, inventory } = plan;
  if (!controller)
    return ['ansible', 'all', '-i', INVENTORY, '-b', ...(inventory.ansibleOptions ?? [])];
  return unattendedArgv(
    plan,
    isContained(plan) ? controller.adHoc : withInventory(plan, controller.adHoc),
  );
}

function controllerMethod(plan: Plan, step: Extract<Step, { command: string }>): Method {
  const { command } = step;
  const paths = inventoryPathsIn(plan, command);
  if (!paths) return ANOTHER_INVENTORY;
  const spellings = [plan.inventory.path, ...paths].flatMap((path) => [
    quote(path),
    `'${path}'`,
    `"${path}"`,
  ]);
  const anyOf = spellings.map((one) => one.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')).join('|');
  const planned = new RegExp(
    `(?<=(?:^sha256sum|\\s-i|\\s--inventory)[ =])(?:${anyOf})(?=\\s|$)`,
    'g',
  );
  const hasMounts = containersIn(command).length > 0;
  const script = hasMounts ? command : command.replace(planned, () => INVENTORY);
  if (step.origin === 'author' && /\bansible(?:-playbook)?\s/.test(script)) {
    if (hasMounts) return person('It runs Ansible in a container.');
    const named = [...script.matchAll(INVENTORY_OPTION)].map(([, value]) => value);
    const allowed = [INVENTORY, ...(plan.controller?.otherSources ?? [])];
    if (named.some((value) => !allowed.includes(value!)) || script.includes('ANSIBLE_INVENTORY'))
      return ANOTHER_INVENTORY;
    if (prompts(step)) return person('Its playbook asks for confirmation.');
  }
  return { by: 'controller', script: unattendedScript(plan, script) };
}

/** Why the author's text cannot be run as it stands, if it cannot. */
function obstacle(plan: Plan, step: Extract<Step, { command: string }>): string | undefined {
  const { command, where } = step;
  if (command.includes(MASK)) return 'A secret in it is masked.';
  if (PLACEHOLDER.test(command)) return 'It holds a placeholder.';
  if (INTERACTIVE.test(command)) return 'It needs a terminal.';
  const hosts = Object.values(plan.topology).flatMap((roles) => Object.values(roles).flat());
  const stranger = where.on === 'hosts' && where.hosts.find((host) => !hosts.includes(host));
  return stranger ? `${stranger} is not one of the cluster’s hosts.` : undefined;
}

export function methodOf(plan: Plan, step: Step): Method {
  if (step.kind === 'inventory') return { by: 'edit' };
  if (step.kind === 'manual' || step.where.on === 'person') return { by: 'person' };
  if (hasNoSsh(plan) && step.where.on === 'hosts')
    return { by: 'person', reason: 'There is no SSH.', atConsole: true };
  if (stepsSharingAShell(plan.steps).has(step.id))
    return person('It shares a shell’s state with other steps.');
  const reason = step.origin === 'author' ? obstacle(plan, step) : undefined;
  if (reason) return person(reason);
  if (step.kind === 'playbook') return playbookMethod(plan, step);
  if (step.where.on === 'controller') return controllerMethod(plan, step);
  return { by: 'hosts', hosts: step.where.hosts, script: step.command };
}

/** A Node, a member or an API server needs a while after a change. A membership does not. */
export function maySettle(step: Step): boolean {
  if (step.waitMinutes !== undefined) return true;
  if (step.kind !== 'check' || step.phase === 'pre-check') return false;
  return ['nodes', 'etcd-health', 'text'].includes(step.expectation.type);
}
