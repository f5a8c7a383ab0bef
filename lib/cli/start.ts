// Starts the bundled command line from V8's compiled code, which spares each run the compiling.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import type * as Program from './main';

const BUNDLE = new URL('program.cjs', import.meta.url);
const CODE_CACHE = new URL('program.cache', import.meta.url);

// Node's own compiled code is good only for the flags that it began with, so these come first.
const require = createRequire(BUNDLE);
require('node:crypto');
void process.stdout;

// V8's defaults suit a server. A command is over before early optimising or inlining repays its cost
// or the young heap has doubled to its size, and nobody minds if it pauses to collect garbage.
setFlagsFromString('--interrupt-budget=600000 --no-turbo-inlining');
setFlagsFromString('--semi-space-growth-factor=16 --no-incremental-marking');

// V8 ignores a cache from another version of Node, and compiles as usual.
const script = new Script(readFileSync(BUNDLE, 'latin1'), {
  filename: fileURLToPath(BUNDLE),
  cachedData: existsSync(CODE_CACHE) ? readFileSync(CODE_CACHE) : undefined,
});

const program = { exports: {} as typeof Program };
script.runInThisContext()(program, require, BUNDLE.href);

export const { main } = program.exports;

/** The cache holds the functions that have run so far, so the build runs a plan first. */
export function saveCodeCache(): void {
  writeFileSync(CODE_CACHE, script.createCachedData());
}
