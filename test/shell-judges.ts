import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { JUDGES } from '@/lib/core/carry/bundle/script/judges';

/** Whether one of run.sh's conditions holds for this output, in a real shell. */
export function holdsInShell(condition, output, exitCode = 0) {
  const work = mkdtempSync(join(tmpdir(), 'quorate-judges-'));
  writeFileSync(join(work, 'output'), output);
  const script = `set -eu\nsay() { printf '%s\\n' "$@"; }\n${JUDGES}\nif ${condition}; then echo yes; fi`;
  const env = { PATH: process.env.PATH, work, status: String(exitCode) };
  const { stdout, stderr } = spawnSync('sh', ['-c', script], { env, encoding: 'utf8' });
  rmSync(work, { recursive: true });
  expect(stderr).toBe('');
  return stdout === 'yes\n';
}
