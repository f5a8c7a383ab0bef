import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';

/** The command line as it ships, built from the present source for the tests of one file. */
export function withBuiltCli() {
  const built = { quorate: [] as string[] };
  let folder;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'quorate-built-'));
    execFileSync(process.execPath, ['scripts/build-cli.js', join(folder, 'dist')]);
    cpSync('bin', join(folder, 'bin'), { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
    process.env.QUORATE_DIST = join(folder, 'dist');
    built.quorate = [process.execPath, join(folder, 'bin/quorate.js')];
  });
  afterAll(() => rmSync(folder, { recursive: true }));
  return built;
}
