// Bundles the launcher behind `quorate serve`. Packages stay in node_modules, beside Next.
import { build } from 'esbuild';

await build({
  entryPoints: { serve: 'lib/server/launcher/main.ts' },
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
});
