// `npm test`: install and build where needed, then the unit, database, lab and browser tests.
import { buildIfNeeded, installIfNeeded, runNode } from './setup.js';

installIfNeeded();
buildIfNeeded();

// One project after another, so that the lab's etcd elections do not compete for the processor.
for (const project of ['unit*', 'db', 'lab']) {
  runNode('node_modules/vitest/vitest.mjs', 'run', '--project', project);
}
runNode('node_modules/tsx/dist/cli.mjs', 'scripts/install-chromium.ts');
runNode('node_modules/@playwright/test/cli.js', 'test');
