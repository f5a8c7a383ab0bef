import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, it } from 'vitest';
import { accountOf } from '@/test/server/client';
import { emptyDatabase, pointAt, sql } from '@/test/server/database';
import { startPgBouncer } from '@/test/server/pgbouncer';
import { newCluster, newDraft, submit } from '@/test/server/scenario';
import { temporaryFolder } from '@/test/server/serve';
import { stranger } from '@/test/server/team';
import { verifyChain } from '../audit/chain';
import { openArchive } from '../backup/archive';
import { backUp } from '../backup/back-up';
import { restore } from '../backup/restore';
import { prepareDatabase } from '../launcher/database';
import { disconnect } from './client';
import { readMigrations } from './migrate';

const secret = randomBytes(32).toString('hex');
const WINDOW = { start: '2097-03-06T22:00', end: '2097-03-07T02:00', timeZone: 'UTC' };

beforeAll(() => {
  process.env.QUORATE_SECRET = secret;
});
afterEach(disconnect);

async function databaseInKathmandu(): Promise<string> {
  const url = await emptyDatabase();
  const name = new URL(url).pathname.slice(1);
  await sql(url, `ALTER DATABASE ${name} SET TimeZone = 'Asia/Kathmandu'`);
  await sql(url, `ALTER DATABASE ${name} SET DateStyle = 'SQL, DMY'`);
  return url;
}

/** Works through `url`, and looks at what was stored through `direct`. */
async function expectRightTimes(url: string, direct: string): Promise<void> {
  const before = Date.now();
  await Promise.all([prepareDatabase(url, '.'), prepareDatabase(url, '.')]);
  await pointAt(url);
  const admin = stranger();
  await admin.ok('POST', '/setup', accountOf('admin'));
  const cluster = await newCluster(admin);
  const book = async () => submit(admin, await newDraft(admin, cluster, { window: WINDOW }));
  await Promise.all([book(), book(), book()]);

  const { bookings } = await admin.ok('GET', '/calendar?from=2097-03-07T01:59:00Z');
  expect(bookings.map(({ window }) => window.start)).toEqual(
    Array(3).fill('2097-03-06T22:00:00.000Z'),
  );
  const [stored] = await sql(
    direct,
    `SELECT (SELECT bool_and("windowStart" = '2097-03-06T22:00Z') FROM "PlanRevision") AS windows,
       (SELECT bool_and(at BETWEEN $1 AND $2) FROM "AuditEvent") AS events`,
    [new Date(before), new Date()],
  );
  expect(stored).toEqual({ windows: true, events: true });
  expect(await verifyChain()).toMatchObject({ valid: true });
}

it('keeps times right where DATABASE_URL has options of its own', async () => {
  const url = await databaseInKathmandu();
  const options = encodeURIComponent('-c TimeZone=America/St_Johns -c lock_timeout=1min');
  await expectRightTimes(`${url}?options=${options}`, url);
});

it('serves, backs up and restores through PgBouncer, and leaves no lock or setting', async (context) => {
  const pooled = await startPgBouncer(context);
  const [url, copy] = [await databaseInKathmandu(), await databaseInKathmandu()];
  await expectRightTimes(pooled(url), url);
  const chain = await verifyChain();

  const folder = temporaryFolder();
  context.onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'pooled.backup');
  await backUp({ url: pooled(url), file, secret });
  await restore(pooled(copy), await openArchive(file), secret, readMigrations('.'));
  await pointAt(pooled(copy));
  expect(await verifyChain()).toEqual(chain);

  const leftBehind = `SELECT current_setting('TimeZone') AS zone,
    (SELECT count(*)::int FROM pg_settings WHERE source = 'session' AND name = 'statement_timeout') AS settings,
    (SELECT count(*)::int FROM pg_locks JOIN pg_database ON oid = database
     WHERE locktype = 'advisory' AND datname = current_database()) AS locks`;
  for (const used of [url, copy].flatMap((one) => Array(4).fill(pooled(one)))) {
    expect(await sql(used, leftBehind)).toEqual([
      { zone: 'Asia/Kathmandu', settings: 0, locks: 0 },
    ]);
  }
});
