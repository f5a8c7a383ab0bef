// Starts the bundled command line from V8's compiled code, which spares each run the compiling.
// Node's own compiled code is good only for the flags that it began with, so these come first.
import 'node:child_process';
import 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import type * as Program from './main';

const BUNDLE = new URL('program.cjs', import.meta.url);
const CODE_CACHE = new URL('program.cache', import.meta.url);

// A command is over in under a second, before the optimiser's inlining has repaid its cost.
setFlagsFromString('--no-turbo-inlining');

// V8 ignores a cache from another version of Node, and compiles as usual.
const script = new Script(
  `(function (module, require, bundleUrl) {${readFileSync(BUNDLE, 'utf8')}\n})`,
  {
    filename: fileURLToPath(BUNDLE),
    cachedData: existsSync(CODE_CACHE) ? readFileSync(CODE_CACHE) : undefined,
  },
);

const program = { exports: {} as typeof Program };
script.runInThisContext()(program, createRequire(BUNDLE), BUNDLE.href);

export const { main } = program.exports;

/** The cache holds the functions that have run so far, so the build runs a plan first. */
export function saveCodeCache(): void {
  writeFileSync(CODE_CACHE, script.createCachedData());
}
