import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readPlan } from '@/lib/core/plan';
import { clusterFiles, hostsIni, WORKERS } from '@/test/plans';
import { main } from './main';

const ADD_W4 =
  'title: Add w4\noperations:\n  - add: { host: w4, roles: [worker], vars: { ip: 198.51.100.4 } }\n';

let folder;
const at = (path) => join(folder, path);

function write(files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  }
}

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'quorate-cli-'));
  write(
    Object.fromEntries(
      Object.entries(clusterFiles()).map(([path, text]) => [`prod/${path}`, text]),
    ),
  );
});
afterEach(() => rmSync(folder, { recursive: true }));

async function quorate(...argv) {
  const output = { stdout: '', stderr: '' };
  const spies = Object.keys(output).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((output[name] += text))),
  );
  await main(argv);
  for (const spy of spies) spy.mockRestore();
  const status = process.exitCode ?? 0;
  process.exitCode = undefined;
  return { ...output, status };
}

function plan(change, ...more) {
  write({ 'change.yml': change });
  return quorate(
    'plan',
    at('prod/hosts.ini'),
    '--kubespray',
    'v2.30.0',
    '--change',
    at('change.yml'),
    ...more,
  );
}

test('plan prints the commands and exits 0, or exits 1 when blocked', async () => {
  const ready = await plan(ADD_W4, '--inventory-path', 'inventory/prod/hosts.ini');
  expect(ready.stdout).toContain(
    'ansible-playbook -i inventory/prod/hosts.ini -b scale.yml --limit=w4',
  );
  expect(ready.status).toBe(0);
  const blocked = await plan(ADD_W4.replace('[worker]', '[etcd]'), '--json');
  expect([JSON.parse(blocked.stdout).verdict, blocked.status]).toEqual(['blocked', 1]);
});

test('check reports on the cluster as it stands, and calls no member healthy', async () => {
  const { stdout, status } = await quorate(
    'check',
    at('prod/hosts.ini'),
    '--kubespray',
    'v2.30.0',
    '--json',
  );
  expect(JSON.parse(stdout).etcd.members[0]).toMatchObject({
    id: null,
    name: 'etcd1',
    peerUrl: 'https://192.0.2.11:2380',
    host: 'cp1',
    health: 'unknown',
  });
  expect(status).toBe(0);
});

test.each([
  [ADD_W4.replace('[worker]', '[master]'), /change\.yml:3: .*"master" is not one of/],
  [`${ADD_W4}unreachable:\n  - w1\n  - w9\n`, /change\.yml:6: .*w9 is not a cluster host/],
  [`${ADD_W4}operations: []\n`, /change\.yml:4: this key is given twice/],
  ['title: [', /change\.yml:\d+: /],
  ['', /change\.yml:1: the change: it is missing/],
  ['title: x\nsteps:\n  - inventory: nowhere.ini\n', /nowhere\.ini: there is no such file/],
])('the change %j exits 2 with its file, line and cause', async (change, message) => {
  const { stdout, stderr, status } = await plan(change, '--json');
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect([stdout, status]).toEqual(['', 2]);
});

test('a key given twice is refused in a long change too', async () => {
  const { stderr, status } = await plan(`${ADD_W4}# ${'-'.repeat(300_000)}\noperations: []\n`);
  expect(stderr).toMatch(/change\.yml:5: this key is given twice/);
  expect(status).toBe(2);
});

test('a missing option and an unknown tag exit 2', async () => {
  expect((await quorate('check', at('prod/hosts.ini'))).status).toBe(2);
  const { stderr, status } = await quorate('check', at('prod/hosts.ini'), '--kubespray', '2.30');
  expect([status, stderr.includes('v2.30.0')]).toEqual([2, true]);
});

test('a change saved on Windows gives the same plan', async () => {
  const saved = Buffer.from(`\ufeff${ADD_W4.replaceAll('\n', '\r\n')}`, 'utf16le');
  expect((await plan(saved, '--json')).stdout).toBe((await plan(ADD_W4, '--json')).stdout);
});

test('an inventory step with no variable files keeps those in force', async () => {
  write({ 'after/hosts.ini': hostsIni({ workers: [...WORKERS, 'w4'] }) });
  const entries = [
    'inventory: after/hosts.ini',
    'run: ansible-playbook -i x.ini -b scale.yml',
    'run: kubectl get nodes',
  ];
  const steps = entries.map((entry) => `  - ${entry}\n`).join('');
  const { stdout } = await plan(
    `title: Ours\nsteps:\n${steps}`,
    '--json',
    '--inventory-path',
    'x.ini',
  );
  expect(JSON.parse(stdout).verdict).toBe('ready');
  expect(JSON.parse(stdout).steps[0].patch).not.toContain('group_vars');
});

test('--out writes the plan, the runbooks and the whole final inventory, less credentials', async () => {
  write({ 'prod/patches/a.yml': 'a: 1\n', 'prod/credentials/key.creds': 'secret' });
  await plan(ADD_W4, '--out', at('out'));
  write({ 'out/final-inventory/host_vars/stale.yml': 'from: an earlier plan\n' });
  await plan(ADD_W4, '--out', at('out'));

  const { digest } = readPlan(readFileSync(at('out/plan.json'), 'utf8'));
  for (const name of ['runbook.md', 'runbook.html', 'sheet.html'])
    expect(readFileSync(at(`out/${name}`), 'utf8')).toContain(digest);
  expect(readFileSync(at('out/final-inventory/hosts.ini'), 'utf8')).toContain('w4 ip=198.51.100.4');
  const present = ['group_vars/all.yml', 'patches/a.yml', 'credentials', 'host_vars'].map((path) =>
    existsSync(at(`out/final-inventory/${path}`)),
  );
  expect(present).toEqual([true, true, false, false]);
});

test('--out does not overwrite a folder that it did not write', async () => {
  write({ 'out/final-inventory/mine.txt': 'keep' });
  expect((await plan(ADD_W4, '--out', at('out'))).status).toBe(2);
  expect(existsSync(at('out/final-inventory/mine.txt'))).toBe(true);
});
