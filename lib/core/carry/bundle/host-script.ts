import { quote } from '../../shell';

export const BEGIN_MARK = 'quorate-output-begins';
export const EXIT_MARK = 'quorate-exit-status';

/** People paste into bash. `-e` and `pipefail` keep a failure from hiding behind what follows it. */
export const SHELL = '"$(command -v bash || echo sh)" -eo pipefail -c';

/** Of a program's output. A playbook's log can be vast, and its verdict rests on the end. */
export const MOST_KEPT = 4_000_000;

/** Frames a script's output and status, so that neither rests on how Ansible reports them. */
export function framedScript(script: string): string {
  const run = `${SHELL} ${quote(script)}; printf '\\n${EXIT_MARK} %s\\n' "$?"`;
  return `{ echo ${BEGIN_MARK}; ${run}; } </dev/null 2>&1 | cat\n`;
}

/** Ansible templates a module's arguments, and base64 leaves it nothing to template. */
export const rawArguments = (base64: string): string => `echo ${base64} | base64 -d | sh`;

/** Undefined where the script was not seen to end, so that its outcome is unknown. */
export function unframe(
  text: string,
  isCut = false,
): { output: string; exitCode: number } | undefined {
  const lines = text.split(/\r*\n/);
  const begins = lines.flatMap((line, index) => (line === BEGIN_MARK ? index : []));
  const end = lines.findLastIndex((line) => new RegExp(`^${EXIT_MARK} \\d+$`).test(line));
  const start = begins[0] === undefined ? 0 : begins[0] + 1;
  if (begins.length > 1 || (begins.length === 0 && !isCut) || end < start) return undefined;
  const output = lines.slice(start, end).join('\n');
  return { output, exitCode: Number(lines[end]!.slice(EXIT_MARK.length)) };
}

/** ansible-core 2.19.0 to 2.19.3 can hang if it signals a finishing worker, so it waits for them. */
export const ANSIBLE_DEFAULTS = { ANSIBLE_WORKER_SHUTDOWN_POLL_COUNT: '100' };

/** Verdicts are read from Ansible's default output, whatever the user's own taste. */
export const PLAIN_OUTPUT = {
  ANSIBLE_STDOUT_CALLBACK: 'default',
  ANSIBLE_LOAD_CALLBACK_PLUGINS: '0',
  ANSIBLE_NOCOLOR: '1',
  ANSIBLE_FORCE_COLOR: '0',
  ANSIBLE_NOCOWS: '1',
  PYTHONUNBUFFERED: '1',
};
