import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandHostRange } from './files/host-range';
import { foldHosts, hostUnfolder } from './host-list';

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

test('lists that are unfolded in turn give every host, in the order of its first mention', () => {
  const run = fc.tuple(fc.nat(120), fc.nat(30), fc.nat(3)).map((args) => series(...args));
  const property = fc.property(fc.array(run, { maxLength: 6 }), (runs) => {
    const unfold = hostUnfolder();
    const hosts = runs.flatMap((one) => unfold(foldHosts(one).names));
    expect([...new Set(hosts)]).toEqual([...new Set(runs.flat())]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('what an earlier range has given is not spelt out again', () => {
  const unfold = hostUnfolder();
  expect(unfold(['w[1:5000]'])).toHaveLength(5000);
  expect(unfold(['w[2:5001]', 'w[01:02]'])).toEqual(['w5001', 'w01', 'w02']);
  expect(() => unfold(['w[1:999999999]'])).toThrow('limit of 50,000 hosts');
});
