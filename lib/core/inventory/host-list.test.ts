import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandHostRange } from './files/host-range';
import { foldHosts } from './host-list';

const series = (from, count, width) =>
  Array.from({ length: count }, (_, n) => `w${String(from + n).padStart(width, '0')}.dc`);

test('a long run folds into a range, and a short one stays', () => {
  expect(foldHosts(['cp1', 'cp2', ...series(1, 900, 3)])).toEqual({
    count: 902,
    names: ['cp1', 'cp2', 'w[001:900].dc'],
  });
});

test('folded names expand to the same hosts in the same order', () => {
  const run = fc.tuple(fc.nat(120), fc.nat(30), fc.nat(3)).map((args) => series(...args));
  const property = fc.property(fc.array(run, { maxLength: 4 }), (runs) => {
    expect(foldHosts(runs.flat()).names.flatMap((name) => expandHostRange(name))).toEqual(
      runs.flat(),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
