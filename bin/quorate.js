#!/usr/bin/env node
// CommonJS, so that the offline commands do not wait for Node's loader of ES modules.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

// The server's commands have bundles of their own, so that the offline commands load no server code.
async function run(argv) {
  if (argv[0] === 'serve') return (await import('../dist/serve.js')).main(argv.slice(1));
  const maintains = ['backup', 'restore', 'recover'].includes(argv[0]);
  const { main } = maintains ? await import('../dist/maintain.js') : require('../dist/cli.cjs');
  return main(argv);
}

// Node exits 0 when nothing is left to wait for, whether or not the command came to its end.
function unfinished() {
  console.error('Quorate stopped before its work was done. Please report this.');
  process.exitCode = 70;
}

if (existsSync(join(__dirname, '../dist/cli.cjs'))) {
  process.once('beforeExit', unfinished);
  run(process.argv.slice(2)).then(() => process.off('beforeExit', unfinished));
} else {
  console.error('Quorate is not built yet. In its folder, run: npm ci && npm run build');
  process.exitCode = 2;
}
