import {
  givenPath,
  joinPath,
  otherSources,
  parseExtraVars,
  PLAYBOOK_FILE,
  playbookWord,
} from '../../inventory';
import type { Action, Inventory, Playbook, ValueMap } from '../../model';
import { readOptions, UNKNOWN, type Options, type OptionSpec } from '../../shell';
import { onController, type Container } from './wrappers';

/** The paths in a command that the team's profile explains. */
export interface RunForm {
  /** Kubespray's own file, by the path of the playbook that imports it. */
  wrappers?: ReadonlyMap<string, string>;
  /** The names that each `-e` file sets. The inventory holds their values. */
  varFiles?: ReadonlyMap<string, readonly string[]>;
  otherSources?: readonly string[];
}

/** What surrounds one call of Ansible. */
export interface Call {
  form: RunForm;
  container?: Container;
  /** The value of ANSIBLE_CACHE_PLUGIN. */
  cachePlugin?: string;
}

const tidy = (path: string): string => joinPath('', path);

export function runFormOf(inventory: Inventory, inventoryPath: string): RunForm {
  const { profile, extraVarFiles = [], config } = inventory;
  const wrapped = Object.entries(profile?.playbooks ?? {}) as [Playbook, string][];
  return {
    wrappers: new Map(
      wrapped.flatMap(([playbook, path]) =>
        [path, playbookWord(profile, playbook)].map((one) => [tidy(one), PLAYBOOK_FILE[playbook]]),
      ),
    ),
    varFiles: new Map(
      extraVarFiles.map((file) => [
        tidy(givenPath(file, inventoryPath)),
        [...file.variables.keys()],
      ]),
    ),
    otherSources: otherSources(config),
  };
}

/** Whether facts outlast a run with this cache plugin. */
export const isLastingCache = (plugin = ''): boolean =>
  /(^|\.)(jsonfile|yaml|pickle|redis|memcached)$/.test(plugin);

const SHARED_VALUED = [
  ['--inventory', '-i', '--inventory-file'],
  ['--limit', '-l'],
  ['--extra-vars', '-e'],
  ['--user', '-u'],
  ['--private-key', '--key-file'],
  ['--connection', '-c'],
  ['--timeout', '-T'],
  ['--forks', '-f'],
  ['--module-path', '-M'],
  ['--become-method'],
  ['--become-user'],
  ['--vault-id'],
  ['--vault-password-file', '--vault-pass-file'],
  ['--become-password-file', '--become-pass-file'],
  ['--connection-password-file', '--conn-pass-file'],
  ['--ssh-common-args'],
  ['--ssh-extra-args'],
  ['--scp-extra-args'],
  ['--sftp-extra-args'],
];
const SHARED_SWITCHES = [
  ['--become', '-b'],
  ['--verbose', '-v'],
  ['--check', '-C'],
  ['--diff', '-D'],
  ['--ask-pass', '-k'],
  ['--ask-become-pass', '-K'],
  ['--ask-vault-password', '--ask-vault-pass', '-J'],
  ['--flush-cache'],
  [
    '--list',
    '--list-hosts',
    '--list-tasks',
    '--list-tags',
    '--syntax-check',
    '--version',
    '--help',
    '-h',
  ],
];

const PLAYBOOK_OPTIONS: OptionSpec = {
  valued: [...SHARED_VALUED, ['--tags', '-t'], ['--skip-tags'], ['--start-at-task']],
  switches: [...SHARED_SWITCHES, ['--force-handlers'], ['--step']],
  abbreviations: true,
};
const AD_HOC_OPTIONS: OptionSpec = {
  valued: [...SHARED_VALUED, ['--module-name', '-m'], ['--args', '-a'], ['--task-timeout']],
  switches: [...SHARED_SWITCHES, ['--one-line', '-o']],
  abbreviations: true,
};

const unknown = (reason: string): Action => ({ type: 'unknown', reason });

const outerPath = ({ container }: Call, path: string): string =>
  (container && onController(container, path)) ?? path;

function ownInventories(options: Options, call: Call): string[] {
  const others = (call.form.otherSources ?? []).map(tidy);
  return options.all('--inventory').filter((path) => !others.includes(tidy(outerPath(call, path))));
}

function inventoriesOf(options: Options, call: Call): Action[] {
  const { container } = call;
  const given = ownInventories(options, call);
  const isElsewhere = given.some((path) => container && !onController(container, path));
  const paths = given.map((path) => outerPath(call, path));
  return paths.length > 0 ? [{ type: 'inventory', paths, isElsewhere }] : [];
}

/** The profile's files are part of the inventory, so only what outranks them is in `vars`. */
function extraVarsOf(
  options: Options,
  call: Call,
): { vars: ValueMap; varFiles: string[]; unreadable: string[] } {
  const vars: ValueMap = new Map();
  const varFiles: string[] = [];
  const unreadable: string[] = [];
  for (const text of options.all('--extra-vars')) {
    const file = text.startsWith('@') ? tidy(outerPath(call, text.slice(1))) : undefined;
    if (file !== undefined) varFiles.push(file);
    const known = file === undefined ? undefined : call.form.varFiles?.get(file);
    for (const name of known ?? []) vars.delete(name);
    const read = parseExtraVars(known ? [] : [text]);
    for (const [name, value] of read.vars) vars.set(name, value);
    unreadable.push(...read.unreadable);
  }
  return { vars, varFiles, unreadable };
}

function splitTags(values: string[]): string[] {
  return values.flatMap((value) => value.split(',')).map((tag) => tag.trim());
}

export function readPlaybookCommand(args: readonly string[], call: Call = { form: {} }): Action[] {
  const options = readOptions(args, PLAYBOOK_OPTIONS);
  if (options.has('--list')) return [{ type: 'read' }];
  return [...inventoriesOf(options, call), ...readPlaybookRun(args, options, call)];
}

function readPlaybookRun(args: readonly string[], options: Options, call: Call): Action[] {
  if (args.some((arg) => /^[–—]|[“”‘’]/.test(arg))) {
    return [
      unknown("it holds typographic dashes or quotes, which a shell does not read as - or '"),
    ];
  }
  if (options.unknown.length > 0) {
    return [unknown(`ansible-playbook has no option ${options.unknown[0]}, or it lacks its value`)];
  }
  if (options.has('--start-at-task') || options.has('--step')) {
    return [unknown('with --start-at-task or --step, which tasks run cannot be told')];
  }
  const limit = options.last('--limit');
  const playbooks = [...options.positionals, ...options.rest];
  const tags = splitTags(options.all('--tags'));
  const skipTags = splitTags(options.all('--skip-tags'));
  const deciding = [
    ...playbooks,
    ...tags,
    ...skipTags,
    limit ?? '',
    ...options.all('--extra-vars'),
  ];
  if (deciding.some((text) => text.includes(UNKNOWN))) {
    return [unknown('a variable, a placeholder or braces decide what it runs, or on which hosts')];
  }
  if (limit?.includes('@')) return [unknown('its --limit is read from a file')];

  const extra = extraVarsOf(options, call);
  const unwrapped = (path: string): string | undefined => call.form.wrappers?.get(tidy(path));
  const invocation = {
    playbooks: playbooks.map((path) => unwrapped(path) ?? unwrapped(outerPath(call, path)) ?? path),
    inventories: ownInventories(options, call),
    become: options.has('--become'),
    user: options.last('--user'),
    limit: limit || undefined,
    vars: extra.vars,
    tags,
    skipTags,
    forks: Number(options.last('--forks')) || undefined,
    checkMode: options.has('--check'),
    flushCache: options.has('--flush-cache'),
    varFiles: extra.varFiles,
    bringsFactCache: call.container !== undefined || isLastingCache(call.cachePlugin),
  };
  const unread = extra.unreadable.map((text) =>
    unknown(
      text.startsWith('@')
        ? `it takes variables from ${text}, which is not read; it is judged as if that file set none`
        : 'one of its -e arguments is neither key=value nor JSON',
    ),
  );
  return [...unread, { type: 'playbook', invocation }];
}

const READING_MODULES = new Set([
  'ping',
  'setup',
  'debug',
  'assert',
  'stat',
  'slurp',
  'service_facts',
]);
const SHELL_MODULES = new Set(['command', 'shell', 'raw']);

const SERVICE_MODULES = new Set(['service', 'systemd', 'systemd_service']);
const VERB_OF_STATE = new Map([
  ['stopped', 'stop'],
  ['started', 'start'],
  ['restarted', 'restart'],
]);

/** The shell command that does what the module does, where there is one. */
function scriptOf(module: string, args: string): string | undefined {
  if (SHELL_MODULES.has(module)) return args;
  if (!SERVICE_MODULES.has(module)) return undefined;
  const { vars } = parseExtraVars([args]);
  const [unit, verb] = [String(vars.get('name')), VERB_OF_STATE.get(String(vars.get('state')))];
  return verb && /^[\w.@-]+$/.test(unit) ? `systemctl ${verb} ${unit}` : undefined;
}

export function readAdHocCommand(
  args: readonly string[],
  readScript: (script: string) => Action[],
  call: Call = { form: {} },
): Action[] {
  const options = readOptions(args, AD_HOC_OPTIONS);
  if (options.has('--list')) return [{ type: 'read' }];
  const [pattern] = options.positionals;
  if (pattern === undefined || options.unknown.length > 0) {
    return [unknown('its options to ansible are not understood')];
  }
  const name = (options.last('--module-name') ?? 'command').replace('ansible.builtin.', '');
  const script = scriptOf(name, options.last('--args') ?? '');
  if (!READING_MODULES.has(name) && script === undefined && name !== 'reboot') {
    return [unknown(`Quorate does not know the Ansible module ${name}`)];
  }
  if (args.some((arg) => /\b(lookup|query|q) *\(/.test(arg))) {
    return [unknown('a lookup in it can run anything on the controller')];
  }
  // Its tests are worked out on the controller, so a host that is down does not matter.
  if (name === 'assert') return [...inventoriesOf(options, call), { type: 'read' }];
  const actions: Action[] =
    script !== undefined
      ? readScript(script)
      : [name === 'reboot' ? { type: 'reboot', waits: true } : { type: 'read' }];
  const limit = options.last('--limit');
  return [...inventoriesOf(options, call), { type: 'remote', pattern, limit, actions }];
}
