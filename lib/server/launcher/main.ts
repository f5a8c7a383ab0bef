import type { Server } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import type createNext from 'next';
import { setupLink } from '../accounts/setup';
import { disconnect } from '../db/client';
import { seedDemo } from '../demo/seed';
import { captureConsole } from '../log';
import { followProxyVariables } from '../outbound';
import { startCourier } from '../webhooks/courier';
import { startWorkers } from '../worker/start';
import { prepareDatabase } from './database';
import { PROJECT_ROOT, configure } from './environment';
import { reportingFailure } from './failure';
import { listen, type Handler } from './http-server';
import { parseOptions, type ServeOptions } from './options';
import { PrivatePostgres } from './private-postgres';

const DRAIN_MS = 3_000;

async function loadWebApp(server: Server, { dev, host }: ServeOptions): Promise<Handler> {
  // Loaded only now, because React reads NODE_ENV as it loads.
  const next = createRequire(import.meta.url)('next') as typeof createNext;
  const { port } = server.address() as AddressInfo;
  const app = next({ dev, dir: PROJECT_ROOT, hostname: host, port, httpServer: server });
  await app.prepare();
  return app.getRequestHandler();
}

function stopOnSignals(server: Server, postgres: PrivatePostgres | null): AbortSignal {
  const stopping = new AbortController();
  const stop = async (): Promise<void> => {
    stopping.abort();
    setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await new Promise((resolve) => server.close(resolve));
    await disconnect();
    await postgres?.stop();
    process.exit(0);
  };
  let stopped: Promise<void> | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => (stopped ??= stop()));
  return stopping.signal;
}

async function serve(options: ServeOptions): Promise<void> {
  configure(options);
  followProxyVariables();
  let handler: Handler | null = null;
  const server = await listen(options, () => handler);

  const givenUrl = process.env.DATABASE_URL;
  const postgres = givenUrl ? null : await PrivatePostgres.start(options.dataDir);
  const databaseUrl = postgres?.url ?? givenUrl ?? '';
  process.env.DATABASE_URL = databaseUrl;
  const stopping = stopOnSignals(server, postgres);
  await prepareDatabase(databaseUrl, PROJECT_ROOT);
  if (options.demo) {
    await seedDemo();
    await disconnect();
  }
  if (!options.dev) captureConsole();
  await startWorkers(PROJECT_ROOT, options);
  handler = await loadWebApp(server, options);
  startCourier(stopping);

  const { port } = server.address() as AddressInfo;
  const host = options.host.includes(':') ? `[${options.host}]` : options.host;
  const link = await setupLink(`http://${host}:${port}`);
  if (link) console.log(`Create the first admin at ${link}`);
  console.log(`Quorate${options.demo ? ' (demo)' : ''} is ready at http://${host}:${port}`);
  console.log(postgres ? `Data folder: ${options.dataDir}` : 'Database: DATABASE_URL');
}

export function main(argv: string[]): Promise<void> {
  return reportingFailure(() => serve(parseOptions(argv)));
}
