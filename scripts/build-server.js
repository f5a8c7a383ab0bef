// Bundles the launcher behind `quorate serve`, and the commands that work on its database.
// Packages stay in node_modules, beside Next.
import { build } from 'esbuild';

await build({
  entryPoints: { serve: 'lib/server/launcher/main.ts', maintain: 'lib/server/maintenance/main.ts' },
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
});
