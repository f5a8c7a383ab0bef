import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, it } from 'vitest';
import { emptyDatabase, pointAt, sql } from '@/test/server/database';
import { HOSTS, newCluster, newDraft } from '@/test/server/scenario';
import { temporaryFolder } from '@/test/server/serve';
import { withTeam } from '@/test/server/team';
import { verifyChain } from '../audit/chain';
import { migrate, readMigrations } from '../db/migrate';
import { openArchive } from './archive';
import { backUp } from './back-up';
import { checkArchive, restore } from './restore';

const team = withTeam();
const folder = temporaryFolder();
const file = join(folder, 'first.backup');
const migrations = readMigrations('.');
let source, secret, approved, original;

/** Every row of every table, read apart from the backup's own code. */
async function contentOf(url) {
  const content = {};
  const tables = `SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT LIKE '\\_%'`;
  for (const { tablename } of await sql(url, tables)) {
    content[tablename] = await sql(
      url,
      `SELECT to_jsonb(t)::text AS row FROM "${tablename}" t ORDER BY 1`,
    );
  }
  return content;
}

const guardsOf = (url) =>
  sql(
    url,
    `SELECT conname || convalidated AS guard FROM pg_constraint WHERE connamespace = 'public'::regnamespace
    UNION ALL SELECT tgname || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1`,
  );

const restoreTo = async (url, from = file) =>
  restore(url, await openArchive(from), secret, migrations);

beforeAll(async () => {
  ({ DATABASE_URL: source, QUORATE_SECRET: secret } = process.env);
  const cluster = await newCluster(team.author, { text: `${HOSTS}db_password=hunter2-hunter2\n` });
  approved = await team.approved({ title: 'Tabs "quotes" \\ 한글 \u2028 🙂' }, cluster);
  await team.author.withToken(['read', 'run']);
  await sql(
    source,
    `INSERT INTO "Setting" SELECT 'key' || n, E'a\\r\\n\\\\N' FROM generate_series(1, 2500) n`,
  );
  await backUp({ url: source, file, secret });
  original = await contentOf(source);
});
afterAll(() => rmSync(folder, { recursive: true }));

it('is closed to others, and gives nothing away', () => {
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'latin1')).not.toMatch(new RegExp(`${secret}|example\\.com|sha256:`));
});

it('gives the same rows, guards, digests and chain, with no superuser and in another time zone', async () => {
  const chain = await verifyChain();
  const target = new URL(await emptyDatabase());
  const name = target.pathname.slice(1);
  await sql(
    inject('postgresUrl'),
    `CREATE ROLE ${name} LOGIN PASSWORD 'plain'; ALTER DATABASE ${name} OWNER TO ${name};
    ALTER ROLE ${name} SET TimeZone = 'Asia/Seoul'`,
  );
  const asOwner = Object.assign(new URL(target), { username: name, password: 'plain' }).href;
  await restoreTo(asOwner);
  expect(await contentOf(target.href)).toEqual(original);
  expect(await guardsOf(target.href)).toEqual(await guardsOf(source));

  await pointAt(asOwner);
  const { cluster, change, plan } = approved;
  expect(await team.viewer.ok('GET', `${change}/revisions/1/plan`)).toEqual(plan);
  expect(await verifyChain()).toEqual(chain);
  const next = await team.viewer.ok('GET', await newDraft(team.author, cluster));
  expect(next.number).toBe(2);
  expect(await verifyChain(chain.head)).toMatchObject({ valid: true, events: chain.events + 1 });
});

it('refuses a database in use, and takes one that was started but never set up', async () => {
  await expect(restoreTo(source)).rejects.toThrow('it has accounts');
  expect(await contentOf(source)).toEqual(original);

  const unused = await emptyDatabase();
  await migrate(unused, migrations);
  await sql(
    unused,
    `CREATE TABLE neighbour AS SELECT 1 AS kept; INSERT INTO "Setting" VALUES ('secret-check', 'other')`,
  );
  await restoreTo(unused);
  expect(await contentOf(unused)).toEqual({ ...original, neighbour: [{ row: '{"kept": 1}' }] });
});

it('restores a backup of the first schema through the migrations, and chains its events', async () => {
  const [old, target, oldFile] = [
    await emptyDatabase(),
    await emptyDatabase(),
    join(folder, 'old'),
  ];
  await migrate(old, migrations.slice(0, 1));
  await sql(
    old,
    `CREATE TABLE neighbour AS SELECT 1 AS n;
    INSERT INTO "User" (id, name, email, role, "updatedAt") VALUES ('u', 'Admin', 'admin@example.com', 'admin', now());
    INSERT INTO "AuditEvent" ("actorId", action, detail) VALUES ('u', 'user.created', '{}'), ('u', 'user.password-changed', '{}')`,
  );
  await backUp({ url: old, file: oldFile, secret });

  expect(await restoreTo(target, oldFile)).toMatchObject({
    rows: 3,
    skipped: ['neighbour'],
    upgrades: migrations.slice(1).map(({ name }) => name),
  });
  await pointAt(target);
  expect(await verifyChain()).toMatchObject({ valid: true, events: 2 });
});

const flipped = (bytes, at) => Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1);
const edited = (bytes, from, to) =>
  Buffer.from(bytes.toString('latin1').replace(from, to), 'latin1');

it.each([
  ['cut short', (bytes) => bytes.subarray(0, -1), 'damaged'],
  ['cut after its header', (bytes) => bytes.subarray(0, bytes.indexOf(10) + 1), 'damaged'],
  ['cut in its header', (bytes) => bytes.subarray(0, 100), 'damaged'],
  ['changed in the middle', (bytes) => flipped(bytes, bytes.length >> 1), 'damaged'],
  ['changed in its tag', (bytes) => flipped(bytes, bytes.length - 1), 'damaged'],
  ['given another date', (bytes) => edited(bytes, '"createdAt":"2', '"createdAt":"1'), 'damaged'],
  ['of a later format', (bytes) => edited(bytes, 'Version":1', 'Version":2'), 'newer Quorate'],
  ['empty', () => '', 'not made by quorate backup'],
  ['an SQL dump', () => '-- PostgreSQL database dump\n', 'not made by quorate backup'],
])('refuses a file that is %s', async (_, spoil, message) => {
  const spoilt = join(folder, 'spoilt');
  writeFileSync(spoilt, spoil(readFileSync(file)));
  const checked = openArchive(spoilt).then((archive) => checkArchive(archive, secret, migrations));
  await expect(checked).rejects.toThrow(message);
});

it('refuses a backup of a newer schema', async () => {
  await expect(
    checkArchive(await openArchive(file), secret, migrations.slice(0, -1)),
  ).rejects.toThrow(`migration ${migrations.at(-1).name}`);
});
