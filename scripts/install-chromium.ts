// Gets `npm test` a browser where there is none: Debian's for root, and otherwise Playwright's.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { NO_CHROMIUM, findChromium } from '@/e2e/support/chromium';

const COMMANDS =
  process.getuid?.() === 0 && existsSync('/etc/debian_version')
    ? [
        ['apt-get', 'update', '-q'],
        ['apt-get', 'install', '-qy', '--no-install-recommends', 'chromium'],
      ]
    : [[process.execPath, 'node_modules/@playwright/test/cli.js', 'install', 'chromium']];

if (!findChromium()) {
  console.log('Installing Chromium for the browser tests…');
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  for (const [program = '', ...args] of COMMANDS)
    spawnSync(program, args, { stdio: 'inherit', env });
}
if (!findChromium()) {
  console.error(NO_CHROMIUM);
  process.exitCode = 1;
}
