// The programs of the server that Next does not build. Packages stay in node_modules, beside Next.
import { context } from 'esbuild';

export const SERVER_BUNDLES = {
  entryPoints: {
    serve: 'lib/server/launcher/main.ts',
    worker: 'lib/server/worker/main.ts',
    maintain: 'lib/server/maintenance/main.ts',
  },
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
};

/** For `npm run dev`: builds the worker again after each edit. */
export async function watchWorker(onBuilt) {
  const watcher = await context({
    ...SERVER_BUNDLES,
    entryPoints: { worker: SERVER_BUNDLES.entryPoints.worker },
    plugins: [{ name: 'on-built', setup: (build) => build.onEnd(onBuilt) }],
  });
  await watcher.watch();
}
