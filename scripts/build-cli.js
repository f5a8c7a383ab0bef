// Bundles the command line, so that it starts fast and needs only Node.
// Usage: node scripts/build-cli.js [FOLDER]
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

const folder = resolve(process.argv[2] ?? 'dist');

const bundle = (entry, name, options) =>
  build({
    entryPoints: [entry],
    outfile: join(folder, name),
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    logLevel: 'warning',
    ...options,
  });

// V8 reads a large table faster as JSON than as code.
const jsonAsText = {
  name: 'json-as-text',
  setup: ({ onLoad }) =>
    onLoad({ filter: /variables\.json$/ }, ({ path }) => {
      const json = JSON.stringify(JSON.parse(readFileSync(path, 'utf8')));
      return { contents: `export default JSON.parse(${JSON.stringify(json)})`, loader: 'js' };
    }),
};

const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A bundle as lib/cli/start.ts loads it. */
async function program(entry, name) {
  // V8 would take an old cache for a new bundle of the same length.
  rmSync(join(folder, `${name}.cache`), { force: true });
  await bundle(entry, `${name}.cjs`, {
    format: 'cjs',
    minifyWhitespace: true,
    lineLimit: 500,
    banner: { js: '(function (module, require, bundleUrl) {' },
    footer: { js: '})' },
    define: { 'import.meta.url': 'bundleUrl' },
    supported: { 'dynamic-import': false, 'template-literal': false },
    // It would make the program half as large again, and only two commands use it.
    alias: { undici: './undici.cjs', fflate: 'fflate/browser' },
    external: ['./undici.cjs'],
    plugins: [jsonAsText],
  });
  // ASCII loads faster, and esbuild escapes every other character except in regular expressions.
  const file = join(folder, `${name}.cjs`);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[^\0-\x7f]/g, escaped));
}

await Promise.all([
  bundle('lib/cli/start.ts', 'cli.cjs', { format: 'cjs' }),
  program('lib/cli/main.ts', 'program'),
  program('lib/cli/plan-main.ts', 'plan'),
  bundle('undici', 'undici.cjs', { format: 'cjs' }),
  // The copy of the runner that goes into every bundle.
  bundle('lib/cli/runner/main.ts', 'runner.mjs', {
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: {
      js: "import * as nodeModule from 'node:module'; const require = nodeModule.createRequire(import.meta.url);",
    },
  }),
]);

execFileSync(process.execPath, ['scripts/warm-cli.js', join(folder, 'cli.cjs')], {
  stdio: ['ignore', 'ignore', 'inherit'],
});
