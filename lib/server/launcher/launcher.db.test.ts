import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { Client, accountOf } from '@/test/server/client';
import { emptyDatabase } from '@/test/server/database';
import { newCluster } from '@/test/server/scenario';
import { serve, spawnServe, temporaryFolder } from '@/test/server/serve';

const PATIENCE = { timeout: 60_000, interval: 100 };

let parent: string;
let folder: string;
let servers = [];

beforeEach(() => {
  // Only its owner may enter the parent, as with root's home.
  parent = temporaryFolder();
  folder = join(parent, 'data');
});

afterEach(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  servers = [];
  rmSync(parent, { recursive: true });
});

async function start(args = [], env = {}) {
  const server = await serve(['--data-dir', folder, ...args], env);
  servers.push(server);
  return server;
}

async function adminOf({ origin }) {
  const admin = new Client(origin);
  await admin.ok('POST', '/setup', accountOf('admin'));
  return admin;
}

const refusal = (args = [], env = {}) => spawnServe(['--data-dir', folder, ...args], env).ended;
const pidFile = () => join(folder, 'postgres/postmaster.pid');
const postgresPid = () => parseInt(readFileSync(pidFile(), 'utf8'));
const health = async ({ origin }) => (await fetch(`${origin}/api/health`)).status;

it('serves on loopback with security headers, and stops its database when it stops', async () => {
  const server = await start();
  expect(server.origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await health(server)).toBe(200);
  expect(statSync(join(folder, 'secret')).mode & 0o777).toBe(0o600);

  const page = await fetch(server.origin);
  expect(page.url).toBe(`${server.origin}/setup`);
  expect(page.headers.get('x-frame-options')).toBe('DENY');
  const nonce = /'nonce-([^']+)'/.exec(page.headers.get('content-security-policy'))[1];
  expect(await page.text()).toContain(`nonce="${nonce}"`);

  const [response] = await once(
    get(server.origin, { headers: { host: 'example.com' } }),
    'response',
  );
  expect(response.resume().statusCode).toBe(421);

  expect((await server.stop()).code).toBe(0);
  expect(existsSync(pidFile())).toBe(false);
});

it('loses no acknowledged write to ten kill -9, and keeps people signed in', async () => {
  let server = await start();
  const admin = await adminOf(server);
  const acknowledged = [];

  for (let round = 1; round <= 10; round++) {
    const writers = Array.from({ length: 4 }, async () => {
      for (;;) acknowledged.push((await newCluster(admin)).id);
    });
    const interrupted = Promise.allSettled(writers);
    const wanted = acknowledged.length + 3;
    await expect.poll(() => acknowledged.length, PATIENCE).toBeGreaterThanOrEqual(wanted);
    await server.stop('SIGKILL');
    await interrupted;
    server = await start(['--port', server.port]);
  }

  const { items } = await admin.ok('GET', '/clusters?limit=200');
  expect(items.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
  expect(
    items.filter(({ hostCount, etcdMembers }) => hostCount !== 5 || etcdMembers !== 3),
  ).toEqual([]);
  const created = await admin.ok('GET', '/audit-events/export?action=cluster.created');
  expect(created.events.map(({ cluster }) => cluster.id).sort()).toEqual(
    items.map(({ id }) => id).sort(),
  );
  expect((await admin.ok('GET', '/audit-events/verification')).valid).toBe(true);
}, 600_000);

it('leaves no database running after kill -9', async () => {
  await (await start()).stop('SIGKILL');
  await expect.poll(() => existsSync(pidFile()), PATIENCE).toBe(false);
});

it('starts the database again when that is killed', async () => {
  const server = await start();
  const admin = await adminOf(server);
  const cluster = await newCluster(admin);
  const killed = postgresPid();
  process.kill(killed, 'SIGKILL');

  await expect.poll(postgresPid, PATIENCE).not.toBe(killed);
  await expect
    .poll(async () => (await admin.call('GET', `/clusters/${cluster.id}/report`)).status, PATIENCE)
    .toBe(200);
});

it('names a busy port and a data folder in use, and disturbs neither', async () => {
  const server = await start();
  expect(await refusal(['--port', server.port])).toEqual({
    code: 2,
    output: expect.stringMatching(/^Port \d+ on 127\.0\.0\.1 is in use.*--port\.\n$/),
  });
  expect(await refusal()).toEqual({
    code: 2,
    output: expect.stringMatching(/^The data folder .* is in use by another Quorate.*\n$/),
  });
  expect(await health(server)).toBe(200);
});

it('uses DATABASE_URL in place of a private database, and only with the same secret', async () => {
  const env = { DATABASE_URL: await emptyDatabase(), QUORATE_SECRET: 'a'.repeat(32) };
  expect(await health(await start([], env))).toBe(200);
  expect(existsSync(folder)).toBe(false);

  const { code, output } = await refusal([], { ...env, QUORATE_SECRET: 'b'.repeat(32) });
  expect([code, output]).toEqual([2, expect.stringContaining('encrypted with another secret')]);
});

it('says why DATABASE_URL does not work, without its password', async () => {
  const url = new URL(await emptyDatabase());
  url.password = 'not-the-password';
  const { code, output } = await refusal([], { DATABASE_URL: url.href });
  expect([code, output]).toEqual([2, expect.stringContaining('password authentication failed')]);
  expect(output).not.toContain('not-the-password');
});

it('runs on the embedded binaries, and opens their data only with that major version', async () => {
  const server = await start([], { QUORATE_POSTGRES_BIN: 'embedded' });
  await adminOf(server);
  await server.stop();
  expect(readFileSync(join(folder, 'postgres/PG_VERSION'), 'utf8')).toBe('18\n');

  expect((await refusal([], { QUORATE_POSTGRES_BIN: parent })).output).toMatch(
    /made by PostgreSQL 18/,
  );
  expect((await fetch((await start()).origin)).url).toMatch(/\/sign-in/);
});

it('keeps the demo on loopback, apart from the real database', async () => {
  expect((await refusal(['--demo', '--host', '192.0.2.1'])).output).toMatch(/loopback only/);

  const env = { DATABASE_URL: await emptyDatabase() };
  await start(['--demo'], env);
  expect(existsSync(join(folder, 'demo/postgres'))).toBe(true);
  expect((await fetch((await start([], env)).origin)).url).toMatch(/\/setup$/);
});
