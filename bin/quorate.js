#!/usr/bin/env node
// CommonJS, so that the offline commands do not wait for Node's loader of ES modules.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const argv = process.argv.slice(2);

// The server's commands have bundles of their own, so that the offline commands load no server code.
if (!existsSync(join(__dirname, '../dist/cli.cjs'))) {
  console.error('Quorate is not built yet. In its folder, run: npm ci && npm run build');
  process.exitCode = 2;
} else if (argv[0] === 'serve') {
  import('../dist/serve.js').then(({ main }) => main(argv.slice(1)));
} else if (['backup', 'restore', 'recover'].includes(argv[0])) {
  import('../dist/maintain.js').then(({ main }) => main(argv));
} else {
  require('../dist/cli.cjs').main(argv);
}
