import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { sourceFrom } from '@/test/inventory';
import { scratchFolder, writeSource } from '@/test/inventory-on-disk';
import { registerInventory } from './inventory';

function run(...flags: string[]): { stdout: string; stderr: string } {
  const hosts = '\ufeff[etcd]\ncp2 ip=192.0.2.2 ansible_password=hunter2\ncp1\n';
  const path = writeSource(scratchFolder(), sourceFrom({ hosts }));
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockReturnValue(true),
  );
  try {
    const program = new Command();
    registerInventory(program);
    program.parse(['inventory', path, ...flags], { from: 'user' });
    const [stdout, stderr] = spies.map((spy) => spy.mock.calls.map(([text]) => text).join(''));
    return { stdout, stderr };
  } finally {
    vi.restoreAllMocks();
  }
}

test('people get groups in order and hosts, with warnings on standard error', () => {
  const { stdout, stderr } = run();
  expect(stdout).toMatch(/etcd +2 +cp2, cp1\n[^]*cp2 +- +192.0.2.2 +etcd\n/);
  expect(stderr).toMatch(/^warning: .*hosts: .*byte order mark/);
});

test("a host's variables show with secrets masked", () => {
  expect(run('--host', 'cp2').stdout).toBe(
    'ansible_password  ********\nip                192.0.2.2\n',
  );
});

test('--json masks secrets, unless --no-mask is given', () => {
  const password = (...flags: string[]) =>
    JSON.parse(run('--json', ...flags).stdout).hostvars.cp2.ansible_password;
  expect([password(), password('--mask'), password('--no-mask')]).toEqual([
    '********',
    '********',
    'hunter2',
  ]);
});
