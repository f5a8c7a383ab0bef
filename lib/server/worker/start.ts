import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setWorkerPool } from './jobs';
import { WorkerPool } from './pool';

/** `root` is the installed package or the checkout. The workers inherit the environment as it is now. */
export async function startWorkers(root: string, { dev }: { dev: boolean }): Promise<void> {
  const pool = new WorkerPool(join(root, 'dist/worker.js'));
  setWorkerPool(pool);
  process.on('exit', () => pool.stop());
  if (!dev) return;
  // Next reloads only its own modules.
  const { watchWorker } = await import(pathToFileURL(join(root, 'scripts/server-bundles.js')).href);
  await watchWorker(() => pool.endIdle(0));
}
