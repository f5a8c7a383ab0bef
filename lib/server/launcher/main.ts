import { existsSync } from 'node:fs';
import type { Server } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type createNext from 'next';
import { disconnect } from '../db/client';
import { seedDemo } from '../demo/seed';
import { StartupError } from '../errors';
import { keptSecret } from './data-folder';
import { prepareDatabase } from './database';
import { listen, type Handler } from './http-server';
import { parseOptions, type ServeOptions } from './options';
import { PrivatePostgres } from './private-postgres';

// This file runs as dist/serve.js.
const PROJECT_ROOT = fileURLToPath(new URL('..', import.meta.url));
const SHORTEST_SECRET = 32;
const DRAIN_MS = 3_000;

function configure({ demo, dev, dataDir }: ServeOptions): void {
  if (!dev && !existsSync(join(PROJECT_ROOT, '.next/BUILD_ID'))) {
    throw new StartupError('The dashboard is not built yet. Run: npm ci && npm run build');
  }
  if (demo) {
    // The demo never touches a real installation's database.
    for (const name of ['DATABASE_URL', 'QUORATE_SECRET', 'QUORATE_URL']) delete process.env[name];
  }
  const { QUORATE_URL: url, QUORATE_SECRET: givenSecret } = process.env;
  if (url && !(/^https?:\/\//.test(url) && URL.canParse(url))) {
    throw new StartupError('QUORATE_URL must be an address such as https://quorate.example.com.');
  }
  const secret = givenSecret || keptSecret(dataDir, 'secret');
  if (secret.length < SHORTEST_SECRET) {
    throw new StartupError(`The server's secret must have ${SHORTEST_SECRET} characters or more.`);
  }
  Object.assign(process.env, {
    QUORATE_SECRET: secret,
    QUORATE_DEMO: demo ? '1' : '',
    NODE_ENV: dev ? 'development' : 'production',
    NEXT_TELEMETRY_DISABLED: '1',
  });
}

async function loadWebApp(server: Server, { dev, host }: ServeOptions): Promise<Handler> {
  // Loaded only now, because React reads NODE_ENV as it loads.
  const next = createRequire(import.meta.url)('next') as typeof createNext;
  const { port } = server.address() as AddressInfo;
  const app = next({ dev, dir: PROJECT_ROOT, hostname: host, port, httpServer: server });
  await app.prepare();
  return app.getRequestHandler();
}

function stopOnSignals(server: Server, postgres: PrivatePostgres | null): void {
  const stop = async (): Promise<void> => {
    setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await new Promise((resolve) => server.close(resolve));
    await disconnect();
    await postgres?.stop();
    process.exit(0);
  };
  let stopped: Promise<void> | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => (stopped ??= stop()));
}

async function serve(options: ServeOptions): Promise<void> {
  configure(options);
  let handler: Handler | null = null;
  const server = await listen(options, () => handler);

  const givenUrl = process.env.DATABASE_URL;
  const postgres = givenUrl ? null : await PrivatePostgres.start(options.dataDir);
  const databaseUrl = postgres?.url ?? givenUrl ?? '';
  process.env.DATABASE_URL = databaseUrl;
  stopOnSignals(server, postgres);
  await prepareDatabase(databaseUrl, PROJECT_ROOT);
  if (options.demo) {
    await seedDemo();
    await disconnect();
  }
  handler = await loadWebApp(server, options);

  const { port } = server.address() as AddressInfo;
  const host = options.host.includes(':') ? `[${options.host}]` : options.host;
  console.log(`Quorate${options.demo ? ' (demo)' : ''} is ready at http://${host}:${port}`);
  console.log(postgres ? `Data folder: ${options.dataDir}` : 'Database: DATABASE_URL');
}

export async function main(argv: string[]): Promise<void> {
  try {
    await serve(parseOptions(argv));
  } catch (error) {
    console.error(error instanceof StartupError ? error.message : error);
    process.exit(error instanceof StartupError ? 2 : 1);
  }
}
