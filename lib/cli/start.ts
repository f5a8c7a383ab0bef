// Starts the bundled command line from V8's compiled code, which spares each run the compiling.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import type * as Program from './main';

/** V8 drops flags between versions, and prints an error for one that it does not know. */
const NEWEST_NODE_TRIED = 24;

// Node's own compiled code is good only for the flags that it began with, so these come first.
process.getBuiltinModule('node:child_process');
process.getBuiltinModule('node:crypto');
void process.stdout;

// V8's defaults suit a server. A command is over before inlining, or compiling each regular
// expression twice, repays its cost. It can start with a large young heap and pause to collect garbage.
if (parseInt(process.versions.node) <= NEWEST_NODE_TRIED) {
  setFlagsFromString('--no-turbo-inlining --no-regexp-tier-up');
  setFlagsFromString('--semi-space-growth-factor=16 --no-incremental-marking');
}

// With all its work done, Node would still take its heap apart page by page.
process.once('beforeExit', () => process.exit());

/** The cache holds the functions that have run, so the build runs a command and then saves it. */
export async function main(argv: string[], { savesCache = false } = {}): Promise<void> {
  const name = join(__dirname, argv[0] === 'plan' ? 'plan' : 'program');
  const [bundle, cache] = [`${name}.cjs`, `${name}.cache`];
  // V8 ignores a cache from another version of Node, and compiles as usual.
  const script = new Script(readFileSync(bundle, 'latin1'), {
    filename: bundle,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  const program = { exports: {} as typeof Program };
  script.runInThisContext()(program, require, pathToFileURL(bundle).href);
  await program.exports.main(argv);
  if (savesCache) writeFileSync(cache, script.createCachedData());
}
