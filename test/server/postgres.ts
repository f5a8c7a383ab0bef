// One real Postgres for the whole db project. Each test file makes a database of its own in it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PrivatePostgres } from '../../lib/server/launcher/private-postgres';

export default async function startPostgres(project) {
  const folder = mkdtempSync(join(tmpdir(), 'quorate-test-'));
  const postgres = await PrivatePostgres.start(folder);
  project.provide('postgresUrl', postgres.url);
  return async () => {
    await postgres.stop();
    rmSync(folder, { recursive: true });
  };
}
