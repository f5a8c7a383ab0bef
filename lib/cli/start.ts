// Starts the bundled command line from V8's compiled code, which spares each run the compiling.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import type * as Program from './main';

const BUNDLE = new URL('program.cjs', import.meta.url);
const CODE_CACHE = new URL('program.cache', import.meta.url);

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
