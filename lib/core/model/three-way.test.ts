import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mergeLines, mergeWords } from './three-way';

it.each([
  ['an option behind a word that changed', 'run w1 -v', 'run w1,w2', 'run w1,w2 -v'],
  ['an option, where words were added', 'run -v w1', 'run w1 w2 w3', 'run -v w1 w2 w3'],
  ['the same edit on both sides', 'run w2', 'run w2', 'run w2'],
  ['no edit of a word that both changed', 'run w5', 'run w1,w2', undefined],
  ['no deletion of a word that changed', 'run', 'run w2', undefined],
])('carries over %s', (_, edited, newer, expected) => {
  expect(mergeWords({ original: 'run w1', edited, newer })).toBe(expected);
});

it('takes the only side that changed', () => {
  const text = fc.array(fc.constantFrom('a', 'b', 'c', ' ', '\n')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, text, (original, changed) => {
      expect(mergeWords({ original, edited: changed, newer: original })).toBe(changed);
      expect(mergeWords({ original, edited: original, newer: changed })).toBe(changed);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('keeps the line ends of the newer file', () => {
  expect(mergeLines({ original: 'a\r\nb\r\n', edited: 'a\nb\nc', newer: 'z\r\nb\r\n' })).toBe(
    'z\r\nb\r\nc\r\n',
  );
});
