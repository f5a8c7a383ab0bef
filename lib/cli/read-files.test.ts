import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packInventory } from '@/lib/core/inventory';
import { sourceFrom } from '@/test/inventory';
import { scratchFolder, writeSource } from '@/test/inventory-on-disk';
import { loadInventory, loadInventorySource } from './read-files';

const SOURCE = sourceFrom({ 'hosts.ini': '[kube_node]\nw1\n', 'group_vars/all/a.yml': 'a: 1\n' });

test('a hosts file, its folder and an archive of it give the same inventory', () => {
  const folder = scratchFolder();
  const hosts = writeSource(join(folder, 'prod'), SOURCE);
  const zip = join(scratchFolder(), 'prod.zip');
  writeFileSync(zip, packInventory(SOURCE));
  expect([hosts, folder, zip].map((path) => loadInventorySource(path))).toEqual([
    SOURCE,
    SOURCE,
    SOURCE,
  ]);
});

test('links are followed, but not in a circle or to nowhere', () => {
  const folder = scratchFolder();
  writeSource(join(folder, 'sample'), SOURCE);
  mkdirSync(join(folder, 'prod'));
  symlinkSync('../sample/hosts.ini', join(folder, 'prod/hosts.ini'));
  symlinkSync('../sample/group_vars', join(folder, 'prod/group_vars'));
  symlinkSync('.', join(folder, 'sample/group_vars/all/loop'));
  symlinkSync('gone', join(folder, 'sample/group_vars/all/b.yml'));
  expect(loadInventorySource(join(folder, 'prod/hosts.ini'))).toEqual(SOURCE);
});

test('an empty folder hides the file of its name, as it does from Ansible', () => {
  const folder = scratchFolder();
  const hosts = writeSource(folder, sourceFrom({ hosts: 'w1', 'group_vars/all.yml': 'a: 1' }));
  mkdirSync(join(folder, 'group_vars/all'));
  expect(loadInventory(hosts).warnings).toMatchObject([
    { file: join(folder, 'group_vars/all.yml') },
  ]);
});

test('a folder with several inventories lists them', () => {
  const folder = scratchFolder();
  const paths = ['prod', 'test'].map((name) => writeSource(join(folder, name), SOURCE));
  expect(() => loadInventorySource(folder)).toThrow(`${paths[0]} (hosts: 1)\n  ${paths[1]}`);
});

test('errors give paths that the user can open', () => {
  const folder = scratchFolder();
  const hosts = writeSource(folder, sourceFrom({ hosts: 'w1', 'host_vars/w1': 'a: 1\nb: [' }));
  expect(() => loadInventory(hosts)).toThrow(`${folder}/host_vars/w1:2: `);
  expect(() => loadInventory(`${hosts}.ini`)).toThrow(`${hosts}.ini: there is no such file`);
});
