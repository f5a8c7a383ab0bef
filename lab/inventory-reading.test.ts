import { expect, test, type TestContext } from 'vitest';
import { editInventory, inventoryListing, readInventory } from '@/lib/core/inventory';
import type { InventorySource } from '@/lib/core/model';
import { sourceFrom, unlessRefused } from '@/test/inventory';
import { damaged, Dice, seeds } from '@/test/inventory-dice';
import { generatedEdit, generatedInventory } from '@/test/inventory-generator';
import { INI_VALUES, YAML_VALUES } from '@/test/inventory-values';
import { comparable, listWithAnsible } from './support/ansible-inventory';

/** Returns how many of the inventories both sides read; the rest both must refuse. */
function compareWithAnsible(context: TestContext, sources: InventorySource[]): number {
  const answers = listWithAnsible(context, sources);
  sources.forEach((source, index) => {
    const inventory = unlessRefused(() => readInventory(source));
    const answer = answers[index];
    const shown = source.files.map(({ path, text }) => `--- ${path}\n${text}`).join('\n');
    expect(Boolean(inventory), shown).toBe(Boolean(answer));
    if (!inventory || !answer) return;
    const ours = comparable(inventoryListing(inventory), inventory);
    expect(ours, shown).toEqual(comparable(answer, inventory));
  });
  return answers.filter(Boolean).length;
}

test('generated inventories give the groups, order and variables that Ansible gives', (context) => {
  expect(compareWithAnsible(context, seeds(400).map(generatedInventory))).toBe(400);
});

test('Ansible reads what the editor writes as the editor meant it', (context) => {
  const edited = seeds(300).flatMap((seed) => {
    const inventory = readInventory(generatedInventory(seed));
    const edit = generatedEdit(new Dice(-seed), inventory, 'fresh');
    return unlessRefused(() => editInventory(inventory, [edit]).source) ?? [];
  });
  expect(edited.length).toBeGreaterThan(280);
  expect(compareWithAnsible(context, edited)).toBe(edited.length);
});

test('every spelling of a value means what it means to Ansible', (context) => {
  const sources = [
    ...INI_VALUES.map((value) => ({ 'hosts.ini': `a inline=${value}\n[all:vars]\nvar=${value}` })),
    ...YAML_VALUES.map((value) => ({ 'hosts.ini': 'a', 'host_vars/a.yml': `var: ${value}\n` })),
  ].map(sourceFrom);
  expect(compareWithAnsible(context, sources)).toBe(sources.length);
});

test('mistyped INI values are read, or refused, as Ansible does', (context) => {
  const sources = seeds(400).map((seed) => {
    const dice = new Dice(seed);
    const start = dice.pick(['a key=', 'a\n[all:vars]\nkey=']);
    return sourceFrom({ 'hosts.ini': start + damaged(dice, dice.pick(INI_VALUES)) });
  });
  const read = compareWithAnsible(context, sources);
  expect(read).toBeGreaterThan(200);
  expect(read).toBeLessThan(400);
});

test('files that Ansible refuses are refused', (context) => {
  const refused: Record<string, string>[] = [
    { 'hosts.ini': '[a:children]\nmissing' },
    { 'hosts.ini': '[missing:vars]\na=1' },
    { 'hosts.ini': '[a:children]\nb\n[b:children]\na' },
    { 'hosts.ini': '[a]\nw1 ; comment' },
    { 'hosts.ini': '[a]\nw[01:100]' },
    { 'hosts.ini': 'all:\n  hosts:\n    w1:' },
    { 'hosts.yml': 'all:\n  hosts:\n    - w1' },
    { 'hosts.yml': 'all:\n  hosts:\n    101:' },
    { 'hosts.yml': 'all:\n  hosts: {a:, b:}' },
    { hosts: 'w1', 'group_vars/all.yml': 'a: {{ b }}' },
    { hosts: 'w1', 'group_vars/all.yml': 'a=1' },
    { hosts: 'w1', 'group_vars/all.yml': 'a: 1\n---\nb: 2' },
    { hosts: 'w1', 'group_vars/all.yml': 'a: &x 1\nb: &x 2' },
  ];
  expect(compareWithAnsible(context, refused.map(sourceFrom))).toBe(0);
});
