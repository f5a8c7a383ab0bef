import { rmSync } from 'node:fs';
import { withConnection } from '../lib/server/db/connection';
import { PrivatePostgres } from '../lib/server/launcher/private-postgres';
import { Client, accountOf } from '../test/server/client';
import { serve, temporaryFolder } from '../test/server/serve';
import { expect, signInWith, strictTest as test } from './support/fixtures';

test('a page says that the database is away, and comes back by itself', async ({ page }) => {
  const folder = temporaryFolder();
  const postgres = await PrivatePostgres.start(folder);
  const administer = (sql) => withConnection(postgres.url, (client) => client.query(sql));
  await administer('CREATE DATABASE app');
  const DATABASE_URL = postgres.url.replace(/postgres$/, 'app');
  const server = await serve(['--data-dir', `${folder}/app`], { DATABASE_URL });
  try {
    const admin = new Client(server.origin);
    await admin.ok('POST', '/setup', accountOf('admin'));
    await signInWith(page, admin);

    await administer('ALTER DATABASE app ALLOW_CONNECTIONS false');
    await administer(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'app'",
    );
    await page.goto(`${server.origin}/inbox`);
    await expect(page.getByText(/database is not answering/)).toBeVisible();
    expect((await admin.call('GET', '/clusters')).json.error.code).toBe('unavailable');

    await administer('ALTER DATABASE app ALLOW_CONNECTIONS true');
    await expect(page.getByRole('heading', { name: 'Inbox' })).toBeVisible();
  } finally {
    await server.stop();
    await postgres.stop();
    rmSync(folder, { recursive: true });
  }
});
