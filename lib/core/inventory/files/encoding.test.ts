import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeFile, encodeFile } from './encoding';

const MARKS = [[], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]];

test('any bytes come back as they were, also after two byte order marks', () => {
  const mark = fc.constantFrom(...MARKS);
  const body = fc.oneof(
    fc.uint8Array(),
    fc.string({ unit: 'binary' }).map((text) => Buffer.from(text)),
  );
  fc.assert(
    fc.property(mark, mark, body, (first, second, rest) => {
      const bytes = Uint8Array.from([...first, ...second, ...rest]);
      expect([...encodeFile(decodeFile({ path: 'hosts', bytes }))]).toEqual([...bytes]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ['utf-8', 'é', [0xc3, 0xa9]],
  ['utf-8-bom', 'é', [0xef, 0xbb, 0xbf, 0xc3, 0xa9]],
  ['utf-16le', 'é', [0xff, 0xfe, 0xe9, 0]],
  ['utf-16be', 'é', [0xfe, 0xff, 0, 0xe9]],
  ['latin1', '\x80é', [0x80, 0xe9]],
] as const)('a file stored as %s stands for the same bytes', (encoding, text, bytes) => {
  const file = { path: 'hosts', text, encoding };
  expect([...encodeFile(file)]).toEqual(bytes);
  expect(decodeFile({ path: 'hosts', bytes: Uint8Array.from(bytes) })).toEqual(file);
});
