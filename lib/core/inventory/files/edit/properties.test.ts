import { diffLines } from 'diff';
import { expect, test } from 'vitest';
import { sourceFrom, unlessRefused } from '@/test/inventory';
import { Dice, seeds } from '@/test/inventory-dice';
import { generatedEdit, generatedInventory } from '@/test/inventory-generator';
import type { Inventory, InventoryEdit } from '../../../model';
import { hostVariables, inventoryListing } from '../host-variables';
import { readInventory } from '../read';
import { editInventory } from './index';

const ROLE_GROUPS = ['kube_control_plane', 'etcd', 'kube_node'];

/** From the text alone, so that nothing the editor computed is trusted. */
function readAfresh({ source }: Inventory): Inventory {
  return readInventory({ ...source, files: source.files.map((file) => ({ ...file })) });
}

/** Each generated inventory takes a few edits in turn. Refusals must stay rare. */
function forEachEdit(check: (before: Inventory, edit: InventoryEdit, after: Inventory) => void) {
  let refused = 0;
  for (const seed of seeds(300)) {
    const dice = new Dice(-seed);
    let inventory = readInventory(generatedInventory(seed));
    for (const name of ['n1', 'n2', 'n3']) {
      const edit = generatedEdit(dice, inventory, name);
      const after = unlessRefused(() => editInventory(inventory, [edit]));
      if (after) check(inventory, edit, readAfresh(after));
      else refused++;
      inventory = after ?? inventory;
    }
  }
  expect(refused).toBeLessThan(30);
}

function expectedMembers(before: Inventory, edit: InventoryEdit, group: string, after: Inventory) {
  const members = before.members.get(group) ?? [];
  const others = members.filter((host) => host !== edit.host);
  if (edit.op === 'remove-host') return others;
  if (edit.op === 'set-host-vars') return members;
  const placed = edit.position === 'first' ? [edit.host, ...others] : [...others, edit.host];
  if (edit.op === 'move-host') return edit.group === group ? placed : members;
  if (members.includes(edit.host)) return members;
  const asksNewRole = edit.groups.some(
    (name) => ROLE_GROUPS.includes(name) && !before.members.get(name)?.includes(edit.host),
  );
  // With no role asked for, a host takes the roles that its groups lie under.
  const joins = asksNewRole ? false : after.members.get(group)?.includes(edit.host);
  return edit.groups.includes(group) || joins ? placed : members;
}

test('reading an edited inventory gives exactly the intended change', () => {
  forEachEdit((before, edit, after) => {
    const others = [...before.hosts.keys()].filter((host) => host !== edit.host);
    const hosts = edit.op === 'remove-host' ? others : [...others, edit.host];
    expect(new Set(after.hosts.keys())).toEqual(new Set(hosts));
    for (const host of others)
      expect(hostVariables(after, host)).toEqual(hostVariables(before, host));

    for (const group of ['kube_control_plane', 'etcd']) {
      expect(after.members.get(group)).toEqual(expectedMembers(before, edit, group, after));
    }
    const workers = expectedMembers(before, edit, 'kube_node', after);
    expect(new Set(after.members.get('kube_node'))).toEqual(new Set(workers));
    for (const group of 'groups' in edit ? edit.groups : []) {
      expect(after.members.get(group)).toContain(edit.host);
    }
    for (const [name, value] of 'vars' in edit ? edit.vars : []) {
      expect(hostVariables(after, edit.host).get(name)).toStrictEqual(value);
    }
  });
});

test("files that are not the host's own are untouched, and so is every comment line", () => {
  const comments = ({ source }: Inventory) =>
    source.files[0].text.match(/^ *(?:# 운영|#本番|; more).*/gm);
  forEachEdit((before, edit, after) => {
    const foreign = ({ source }: Inventory) =>
      source.files.slice(1).filter(({ path }) => !path.startsWith(`host_vars/${edit.host}`));
    expect(foreign(after)).toEqual(foreign(before));
    expect(comments(after)).toEqual(comments(before));
  });
});

test('in INI, every line that does not list the host or relink a group is byte-identical', () => {
  forEachEdit((before, edit, after) => {
    if (before.format !== 'ini') return;
    const [old, next] = [before, after].map(({ source }) => source.files[0].text);
    const ended = (text: string) =>
      text.replace(/\r?\n$/, '') + (old.includes('\r') ? '\r\n' : '\n');
    const lost = diffLines(ended(old), ended(next))
      .flatMap(({ removed, value }) => (removed ? value.split(/(?<=\n)/) : []))
      .filter((line) => !ended(next).includes(line));
    for (const line of lost) {
      const isLink = before.groups.has(line.trim().replace(/^\[(.*):children\]$/, '$1'));
      const listed = isLink ? undefined : readInventory(sourceFrom({ hosts: line.trim() })).hosts;
      // Fixing an order may take other members out of a range.
      const isRange =
        listed && listed.size > 1 && edit.op !== 'remove-host' && edit.op !== 'set-host-vars';
      expect(isLink || isRange || listed?.has(edit.host), line).toBe(true);
    }
  });
});

test('in YAML with no aliases, adding a host only inserts lines', () => {
  const edit: InventoryEdit = {
    op: 'add-host',
    host: 'n1',
    groups: ['new_group'],
    position: 'last',
    vars: new Map([['ip', '192.0.2.9']]),
  };
  const plain = seeds(1000)
    .map((seed) => readInventory(generatedInventory(seed)))
    .filter(
      ({ format, source }) => format === 'yaml' && !/\*|hosts: \{"/.test(source.files[0].text),
    );
  expect(plain.length).toBeGreaterThan(20);
  for (const before of plain) {
    const after = editInventory(before, [edit]);
    const [old, next] = [before, after].map(({ source }) => `${source.files[0].text.trimEnd()}\n`);
    const changes = diffLines(old, next, { stripTrailingCr: true });
    expect(changes.filter(({ removed, value }) => removed && value.trim())).toEqual([]);
  }
});

test('a batch comes to the same roles and hosts as its edits one by one', () => {
  let compared = 0;
  for (const seed of seeds(300)) {
    const dice = new Dice(-seed);
    const start = readInventory(generatedInventory(seed));
    const edits: InventoryEdit[] = [];
    const stepwise = unlessRefused(() =>
      ['n1', 'n2', 'n3', 'n4'].reduce((inventory, name) => {
        edits.push(generatedEdit(dice, inventory, name));
        return editInventory(inventory, edits.slice(-1));
      }, start),
    );
    const batched = stepwise && unlessRefused(() => editInventory(start, edits));
    if (!stepwise || !batched) continue;
    const [one, other] = [batched, stepwise].map((inventory) => {
      const { groups, hostvars } = inventoryListing(inventory);
      return [groups.kube_control_plane, groups.etcd, new Set(groups.kube_node), hostvars];
    });
    expect(one, `seed ${seed}`).toEqual(other);
    compared++;
  }
  expect(compared).toBeGreaterThan(260);
});
