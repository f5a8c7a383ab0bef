// Bundles the command line into one file, so that it starts fast and needs only Node.
// Usage: node scripts/build-cli.js [FOLDER]
import { join } from 'node:path';
import { build } from 'esbuild';

const folder = process.argv[2] ?? 'dist';

const bundle = (entry, name) =>
  build({
    entryPoints: [entry],
    outfile: join(folder, name),
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: {
      js: "import * as nodeModule from 'node:module'; const require = nodeModule.createRequire(import.meta.url);",
    },
    logLevel: 'warning',
  });

// The second is the copy of the runner that goes into every bundle.
await Promise.all([
  bundle('lib/cli/main.ts', 'cli.js'),
  bundle('lib/cli/runner/main.ts', 'runner.mjs'),
]);
