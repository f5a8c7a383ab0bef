import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { sourceFrom } from '@/test/inventory';
import { Dice } from '@/test/inventory-dice';
import { scratchFolder, writeSource } from '@/test/inventory-on-disk';
import { isArchive, packInventory, unpackArchive } from './archive';
import { selectInventory } from './select';

const SOURCE = sourceFrom({ hosts: '\ufeffw1\r\n', 'group_vars/all.yml': 'a: 노드\n' });
const unpack = (bytes: Uint8Array) => unpackArchive({ path: 'upload', bytes });

test('a packed inventory unpacks to itself, and packs to the same bytes in any order', () => {
  const bytes = packInventory(SOURCE);
  expect(isArchive({ path: 'upload', bytes })).toBe(true);
  expect(selectInventory(unpack(bytes), 'hosts')).toEqual(SOURCE);
  expect(packInventory({ ...SOURCE, files: SOURCE.files.toReversed() })).toEqual(bytes);
});

test.each(['gnu', 'pax', 'ustar'])('a %s tar.gz keeps long paths and its links', (format) => {
  const folder = scratchFolder();
  const deep = `${'a'.repeat(60)}/${'b'.repeat(60)}`;
  writeSource(join(folder, deep, 'sample'), SOURCE);
  writeSource(join(folder, deep, 'prod'), { ...SOURCE, files: SOURCE.files.slice(0, 1) });
  symlinkSync('../sample/group_vars', join(folder, deep, 'prod/group_vars'));
  const bytes = execFileSync('tar', [`--format=${format}`, '-czf', '-', '.'], { cwd: folder });
  expect(selectInventory(unpack(bytes), `${deep}/prod/hosts`)).toEqual(SOURCE);
});

test('a path that climbs out of the archive is refused', () => {
  expect(() => unpack(zipSync({ '../hosts': new Uint8Array(1) }))).toThrow('points outside');
});

test('an archive that unpacks past the limit is refused by name', () => {
  expect(() => unpack(gzipSync(Buffer.alloc(101 * 2 ** 20)))).toThrow('limit of 100 MB');
});

test.each([
  [101 * 2 ** 20, 'limit of 100 MB'],
  [10, 'damaged'],
])('a zip that falsely declares %i bytes is refused', (size, message) => {
  const dice = new Dice(1);
  const hosts = Uint8Array.from({ length: 200_000 }, () => dice.below(256));
  const zip = Buffer.from(zipSync({ hosts }));
  zip.writeUInt32LE(size, zip.lastIndexOf('PK\x01\x02') + 24);
  expect(() => unpack(zip)).toThrow(message);
});

test('an archive that is cut short is refused', () => {
  expect(() => unpack(packInventory(SOURCE).subarray(0, 80))).toThrow(/^upload: .*cut short/);
});
