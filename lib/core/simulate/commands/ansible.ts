import { parseExtraVars } from '../../inventory';
import type { Action } from '../../model';
import { readOptions, UNKNOWN, type Options, type OptionSpec } from '../../shell';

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

function inventoriesOf(options: Options): Action[] {
  const paths = options.all('--inventory');
  return paths.length > 0 ? [{ type: 'inventory', paths, isElsewhere: false }] : [];
}

function splitTags(values: string[]): string[] {
  return values.flatMap((value) => value.split(',')).map((tag) => tag.trim());
}

export function readPlaybookCommand(args: readonly string[]): Action[] {
  const options = readOptions(args, PLAYBOOK_OPTIONS);
  if (options.has('--list')) return [{ type: 'read' }];
  return [...inventoriesOf(options), ...readPlaybookRun(args, options)];
}

function readPlaybookRun(args: readonly string[], options: Options): Action[] {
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

  const extra = parseExtraVars(options.all('--extra-vars'));
  const invocation = {
    playbooks,
    inventories: options.all('--inventory'),
    become: options.has('--become'),
    user: options.last('--user'),
    limit: limit || undefined,
    vars: extra.vars,
    tags,
    skipTags,
    forks: Number(options.last('--forks')) || undefined,
    checkMode: options.has('--check'),
    flushCache: options.has('--flush-cache'),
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

const READING_MODULES = new Set(['ping', 'setup', 'debug', 'stat', 'slurp', 'service_facts']);
const SHELL_MODULES = new Set(['command', 'shell', 'raw']);

export function readAdHocCommand(
  args: readonly string[],
  readScript: (script: string) => Action[],
): Action[] {
  const options = readOptions(args, AD_HOC_OPTIONS);
  if (options.has('--list')) return [{ type: 'read' }];
  const [pattern] = options.positionals;
  if (pattern === undefined || options.unknown.length > 0) {
    return [unknown('its options to ansible are not understood')];
  }
  const name = (options.last('--module-name') ?? 'command').replace('ansible.builtin.', '');
  if (!READING_MODULES.has(name) && !SHELL_MODULES.has(name)) {
    return [unknown(`the Ansible module ${name} is not modelled`)];
  }
  if (args.some((arg) => /\b(lookup|query|q) *\(/.test(arg))) {
    return [unknown('a lookup in it can run anything on the controller')];
  }
  const actions: Action[] = SHELL_MODULES.has(name)
    ? readScript(options.last('--args') ?? '')
    : [{ type: 'read' }];
  const limit = options.last('--limit');
  return [...inventoriesOf(options), { type: 'remote', pattern, limit, actions }];
}
