// `npm test`: install and build where needed, then the unit, database, lab and browser tests.
// With `--with-install`, the install tests too.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buildIfNeeded, installIfNeeded, ROOT, runNode } from './setup.js';

const vitest = (project) => ['node_modules/vitest/vitest.mjs', 'run', '--project', project];

/** At low priority, in the time that the other tests spend waiting. Gives the exit status. */
async function testInstall() {
  const args = [process.execPath, ...vitest('install')];
  const child = spawn('nice', args, { cwd: ROOT, stdio: ['ignore', 'inherit', 'inherit'] });
  process.once('exit', () => child.kill());
  const [status] = await once(child, 'exit');
  return status ?? 1;
}

installIfNeeded();
buildIfNeeded();

// One project after another, so that the lab's etcd elections do not compete for the processor.
runNode(...vitest('unit*'));
runNode(...vitest('db'));

const installStatus = process.argv.includes('--with-install') ? testInstall() : 0;
runNode(...vitest('lab'));
runNode('node_modules/tsx/dist/cli.mjs', 'scripts/install-chromium.ts');
runNode('node_modules/@playwright/test/cli.js', 'test');
process.exitCode = await installStatus;
