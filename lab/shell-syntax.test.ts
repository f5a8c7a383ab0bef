import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { wrapCommand } from '@/lib/core/render/wrap-command';
import { CommandReader, onlyReads } from '@/lib/core/simulate';
import { needProgram } from './support/programs';
import { wideRangeOfSteps } from './support/shell-plans';

const PROGRAMS =
  `ansible ansible-playbook cp curl cut date env etcdctl etcdutl grep head kubeadm kubectl
  openssl paste pgrep sed sha256sum systemctl tr bash mkdir mv pkill sleep ss timeout`.split(/\s+/);
const RECORDER = `#!/bin/sh\nprintf '%s\\0' "$0" "$@" > "$CALLS/$$"\necho output\n`;
const RUNBOOK_WIDTH = 104;
const ON_PURPOSE = [
  // ShellCheck asks whether a quoted `$` or quotation mark is meant. It is in a script for the remote
  // shell, which is checked by itself, and in the awkward paths.
  [/ -m raw |\$prod|\$ssl|k8s & co/, 'SC1003,SC2016,SC2140'],
  // A Go template has variables of its own.
  [/go-template=/, 'SC2016'],
  // The mirror check's items are formats, with their own percent signs doubled.
  [/printf "\$item"/, 'SC2059'],
];

const folder = mkdtempSync(join(tmpdir(), 'quorate-shell-'));
const bin = join(folder, "it's a bin");
let steps;

beforeAll(() => {
  mkdirSync(bin);
  for (const name of PROGRAMS) writeFileSync(join(bin, name), RECORDER, { mode: 0o755 });
  steps = wideRangeOfSteps(bin);
  console.log(`${steps.length} distinct commands`);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** The argv of each program that a real shell starts. Every program is a recorder. */
function callsOf(command) {
  const calls = mkdtempSync(join(folder, 'calls-'));
  const env = { PATH: bin, CALLS: calls };
  // The shell itself writes what is redirected.
  const script = command.replaceAll('/var/tmp/quorate-', 'quorate-');
  const { stderr } = spawnSync('/bin/sh', ['-c', script], { cwd: folder, env, encoding: 'utf8' });
  expect(stderr, command).toBe('');
  return readdirSync(calls)
    .map((file) => readFileSync(join(calls, file), 'utf8').split('\0').slice(0, -1))
    .map(([program, ...words]) => [basename(program), ...words])
    .sort();
}

/** What `ansible -m raw` hands to the shell on each host. */
function remoteScripts() {
  return steps
    .filter(({ command }) => command.includes(' -m raw '))
    .flatMap(({ command }) => callsOf(command).filter((argv) => argv.includes('raw')))
    .map((argv) => argv[argv.indexOf('-a') + 1]);
}

test('every command, and every script that it sends to a host, passes ShellCheck', (context) => {
  const shellcheck = needProgram(context, 'shellcheck');
  const remote = remoteScripts();
  const files = [...steps.map(({ command }) => command), ...remote].map((script, index) => {
    const directive = ON_PURPOSE.filter(([shape]) => shape.test(script))
      .map(([, codes]) => `# shellcheck disable=${codes}\n`)
      .join('');
    writeFileSync(join(folder, `${index}.sh`), `#!/bin/sh\n${directive}${script}\n`);
    return `${index}.sh`;
  });
  const { stdout, status } = spawnSync(shellcheck, files, { cwd: folder, encoding: 'utf8' });
  expect(stdout).toBe('');
  expect(status).toBe(0);
  expect(remote.length).toBeGreaterThan(0);
});

test('a real shell gives each playbook step its own argv', () => {
  const playbooks = steps.filter(({ kind }) => kind === 'playbook');
  expect(playbooks.length).toBeGreaterThan(0);
  for (const { command, argv } of playbooks) expect(callsOf(command)).toEqual([argv]);
});

test('the checker reads every command, and finds that the checks only read', () => {
  const flatten = (action) => [action, ...(action.actions?.flatMap(flatten) ?? [])];
  for (const { command, kind, task } of steps) {
    const actions = new CommandReader().read(command);
    expect
      .soft(
        actions.flatMap(flatten).map(({ type }) => type),
        command,
      )
      .not.toContain('unknown');
    if (kind === 'check') expect(actions.every(onlyReads), command).toBe(true);
    if (kind === 'command' && task !== 'gate')
      expect(actions.every(onlyReads), command).toBe(false);
  }
});

test('a command that the runbook has wrapped gives a real shell the same words', () => {
  let wrapped = 0;
  for (const { command } of steps) {
    const calls = callsOf(command);
    for (const width of [RUNBOOK_WIDTH, 37]) {
      const text = wrapCommand(command, width);
      if (text === command) continue;
      wrapped++;
      expect(callsOf(text), text).toEqual(calls);
    }
  }
  expect(wrapped).toBeGreaterThan(steps.length);
});
