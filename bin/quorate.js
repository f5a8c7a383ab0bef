#!/usr/bin/env node
// `serve` has a bundle of its own, so that the offline commands load no server code.
import { existsSync } from 'node:fs';

const argv = process.argv.slice(2);
const serving = argv[0] === 'serve';
const bundle = new URL(`../dist/${serving ? 'serve' : 'cli'}.js`, import.meta.url);

if (existsSync(bundle)) {
  const { main } = await import(bundle.href);
  await main(serving ? argv.slice(1) : argv);
} else {
  console.error('Quorate is not built yet. In its folder, run: npm ci && npm run build');
  process.exitCode = 2;
}
