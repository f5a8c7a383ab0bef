import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inventoryFrom, sourceFrom, unlessRefused } from '@/test/inventory';
import { Dice, seeds } from '@/test/inventory-dice';
import { generatedEdit, generatedInventory } from '@/test/inventory-generator';
import { scratchFolder, writeSource } from '@/test/inventory-on-disk';
import type { InventorySource } from '../../model';
import { diffInventories } from './diff';
import { editInventory } from './edit';
import { encodeFile } from './encoding';
import { readInventory } from './read';

/** Returns the patch, once git has turned `before` into `after` with it. */
function appliedPatch(
  before: InventorySource,
  after: InventorySource,
  folder = scratchFolder(),
): string {
  const { patch, masked } = diffInventories(readInventory(before), readInventory(after), 'owner');
  expect(masked).toBe(false);
  writeSource(folder, before);
  if (patch) execFileSync('git', ['apply'], { cwd: folder, input: patch, stdio: 'pipe' });
  for (const file of after.files) {
    expect(new Uint8Array(readFileSync(join(folder, file.path)))).toEqual(encodeFile(file));
  }
  const deleted = before.files.filter(
    ({ path }) => !after.files.some((file) => file.path === path),
  );
  expect(deleted.filter(({ path }) => existsSync(join(folder, path)))).toEqual([]);
  return patch;
}

test('git applies the patch of any generated edit', () => {
  const patches = seeds(120).map((seed) => {
    const before = readInventory(generatedInventory(seed));
    const edit = generatedEdit(new Dice(-seed), before, 'fresh');
    const after = unlessRefused(() => editInventory(before, [edit]));
    return after && appliedPatch(before.source, after.source);
  });
  expect(patches.filter(Boolean).length).toBeGreaterThan(100);
});

test.each<[string, Record<string, string>, Record<string, string>]>([
  ['a byte order mark', { hosts: '\ufeffa\r\nb' }, { hosts: '\ufeffc\r\nb\r\nd\r\n' }],
  ['a space in the name', { 'my hosts': 'a\n' }, { 'my hosts': 'b\n' }],
  [
    'new, deleted and empty files',
    { hosts: 'a', 'host_vars/a': '' },
    { hosts: '', 'host_vars/노드': 'b: 1' },
  ],
])('git applies a patch with %s', (_, before, after) => {
  expect(appliedPatch(sourceFrom(before), sourceFrom(after))).not.toBe('');
});

test('thousands of added and removed lines give a patch of just those', () => {
  const hosts = (name: string) => seeds(6000).map((n) => `${n % 2 ? name : 'kept'}${n}\n`);
  const [before, after] = ['old', 'new'].map((name) => sourceFrom({ hosts: hosts(name).join('') }));
  expect(appliedPatch(before, after).match(/^[-+]\w/gm)).toHaveLength(6000);
});

test.each([6, 7, 99, 100, 101, 5000])('edits %i lines apart each keep their place', (gap) => {
  const kept = seeds(gap).map((n) => `kept${n}\n`);
  const hosts = (name: string) => [`${name}1\n`, ...kept, `${name}2\n`, 'last\n'].join('');
  const patch = appliedPatch(sourceFrom({ hosts: hosts('a') }), sourceFrom({ hosts: hosts('b') }));
  expect(patch.match(/^@@.*/gm)).toEqual(
    gap === 6 ? ['@@ -1,9 +1,9 @@'] : ['@@ -1,4 +1,4 @@', `@@ -${gap - 1},5 +${gap - 1},5 @@`],
  );
});

test('the patch applies in a folder deep inside a repository', () => {
  const repository = scratchFolder();
  execFileSync('git', ['init', '-q'], { cwd: repository, stdio: 'pipe' });
  const before = sourceFrom({ hosts: 'a\n', 'host_vars/a.yml': 'b: 1\n' });
  const after = sourceFrom({ hosts: 'c\n', 'host_vars/c.yml': 'b: 2\n' });
  expect(appliedPatch(before, after, join(repository, 'inventory/prod'))).not.toBe('');
});

test('context stops short of a secret, and the patch still applies', () => {
  const hosts = (added: string) =>
    `[all]\na ansible_password=hunter2\n${added}\nb ansible_password=hunter2\n`;
  const patch = appliedPatch(sourceFrom({ hosts: hosts('') }), sourceFrom({ hosts: hosts('c\n') }));
  expect(patch).not.toContain('hunter2');
});

test.each([
  ['on a changed line', 'hosts', 'a\nb token=hunter2\n', 'a\n'],
  ['right after a change', 'hosts', 'a\nb token=hunter2\n', 'c\nb token=hunter2\n'],
  [
    'far below its name',
    'host_vars/a',
    'ssh_key: |\n  1\n  2\n  3\n  4\n  hunter2\n',
    'ssh_key: |\n  1\n  2\n  3\n  4\n',
  ],
])('a secret %s is masked, and the diff says so', (_, path, before, after) => {
  const { patch, masked } = diffInventories(
    inventoryFrom({ hosts: 'a\n', [path]: before }),
    inventoryFrom({ hosts: 'a\n', [path]: after }),
    'owner',
  );
  expect(patch).not.toContain('hunter2');
  expect(masked).toBe(true);
});
