import { expect, test } from 'vitest';
import { ALL_HOSTS, nodes, planWith, saidBy } from '@/test/evidence';
import { add, replace } from '@/test/plans';

const said = (change, output) => saidBy('duplicate-host', planWith(change, [output]));

test('a new host cannot take the name of a Node that the inventory forgot', () => {
  expect(said([add('w4')], nodes({}, [...ALL_HOSTS, 'w4']))).toEqual([
    'block: w4 would join as w4, and the cluster already has a Node of that name.',
  ]);
});

test('nor its address', () => {
  expect(said([add('w4')], nodes({ w4: { name: 'old' } }, [...ALL_HOSTS, 'w4']))).toEqual([
    'block: w4 would join at 198.51.100.4, which is the address of the Node old.',
  ]);
});

test('a rebuilt host may take its own name and address again', () => {
  expect(said([replace('w3', 'w3')], nodes())).toEqual([]);
});
