// Starts the bundled command line from V8's compiled code, which spares each run the compiling.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import type * as Program from './main';

const BUNDLE = join(__dirname, 'program.cjs');
const CODE_CACHE = join(__dirname, 'program.cache');
/** V8 drops flags between versions, and prints an error for one that it does not know. */
const NEWEST_NODE_TRIED = 24;

// Node's own compiled code is good only for the flags that it began with, so these come first.
for (const name of ['node:child_process', 'node:crypto']) process.getBuiltinModule(name);
void process.stdout;

// V8's defaults suit a server. A command is over before inlining repays its cost or the young heap
// has doubled to its size, and nobody minds if it pauses to collect garbage.
if (parseInt(process.versions.node) <= NEWEST_NODE_TRIED) {
  setFlagsFromString('--no-turbo-inlining --semi-space-growth-factor=16 --no-incremental-marking');
}

// V8 ignores a cache from another version of Node, and compiles as usual.
const script = new Script(readFileSync(BUNDLE, 'latin1'), {
  filename: BUNDLE,
  cachedData: existsSync(CODE_CACHE) ? readFileSync(CODE_CACHE) : undefined,
});

const program = { exports: {} as typeof Program };
script.runInThisContext()(program, require, pathToFileURL(BUNDLE).href);

export const { main } = program.exports;

/** The cache holds the functions that have run so far, so the build runs a plan first. */
export function saveCodeCache(): void {
  writeFileSync(CODE_CACHE, script.createCachedData());
}
