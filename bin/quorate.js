#!/usr/bin/env node
// The server's commands have bundles of their own, so that the offline commands load no server code.
import { existsSync } from 'node:fs';

const argv = process.argv.slice(2);
const serving = argv[0] === 'serve';
const other = ['backup', 'restore', 'recover'].includes(argv[0]) ? 'maintain' : 'cli';
const bundle = new URL(`../dist/${serving ? 'serve' : other}.js`, import.meta.url);

if (existsSync(bundle)) {
  const { main } = await import(bundle.href);
  await main(serving ? argv.slice(1) : argv);
} else {
  console.error('Quorate is not built yet. In its folder, run: npm ci && npm run build');
  process.exitCode = 2;
}
