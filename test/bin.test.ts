import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from './inventory-on-disk';

test.each([
  ['comes to its end', 'Promise.resolve()', 0],
  ['waits for something that cannot come', 'new Promise(() => {})', 70],
])('a command that %s', (_, work, status) => {
  const folder = scratchFolder();
  cpSync('bin', join(folder, 'bin'), { recursive: true });
  mkdirSync(join(folder, 'dist'));
  writeFileSync(join(folder, 'dist/cli.cjs'), `exports.main = () => ${work};`);
  expect(spawnSync(process.execPath, [join(folder, 'bin/quorate.js')]).status).toBe(status);
});
