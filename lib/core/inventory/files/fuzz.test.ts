import { expect, test } from 'vitest';
import { unlessRefused } from '@/test/inventory';
import { damaged, Dice, seeds } from '@/test/inventory-dice';
import { generatedEdit, generatedInventory } from '@/test/inventory-generator';
import { PATTERN_CASES } from '@/test/inventory-patterns';
import { diffInventories } from './diff';
import { editInventory } from './edit';
import { matchHosts } from './host-pattern';
import { inventoryListing } from './host-variables';
import { packInventory, unpackArchive } from './import/archive';
import { readHostList } from './import/host-list';
import { readInventory } from './read';

/** Fails on any error but InputError, and unless some inputs are read and some refused. */
function fuzz(runs: number, attempt: (dice: Dice, seed: number) => unknown): void {
  const read = seeds(runs).filter((seed) => unlessRefused(() => attempt(new Dice(-seed), seed)));
  expect(read.length).toBeGreaterThan(0);
  expect(read.length).toBeLessThan(runs);
}

test('a damaged inventory is read and edited, or cleanly refused', () => {
  fuzz(3000, (dice, seed) => {
    const source = generatedInventory(seed);
    const victim = dice.oneIn(4) ? dice.pick(source.files) : source.files[0];
    victim.text = damaged(dice, victim.text);
    const inventory = readInventory(source);
    inventoryListing(inventory, { mask: true });
    const edited = editInventory(inventory, [generatedEdit(dice, inventory, 'fresh')]);
    return diffInventories(inventory, edited, 'viewer');
  });
});

test('a damaged host list is read or cleanly refused', () => {
  const list = 'Hosts\nhost;ip;labels\ng1;192.0.2.1;"a=b"\ng[2:3];192.0.2.2;\n';
  fuzz(2000, (dice) => readHostList(damaged(dice, list)));
});

test('a damaged host pattern is matched or cleanly refused', () => {
  const members = new Map([
    ['all', ['cp1', 'w1']],
    ['cp', ['cp1']],
  ]);
  fuzz(2000, (dice) => matchHosts(damaged(dice, dice.pick(PATTERN_CASES)[0]), members));
});

test('a damaged zip is unpacked or cleanly refused', () => {
  fuzz(300, (dice, seed) => {
    const bytes = packInventory(generatedInventory(seed));
    bytes[dice.below(bytes.length)] = dice.below(256);
    return unpackArchive({ path: 'upload.zip', bytes });
  });
});
