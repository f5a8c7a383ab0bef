// Each folder here holds what one released format stored. Never regenerate one: add another.
import { createPublicKey } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { loadBundle } from '@/lib/cli/bundle/load';
import { openArchive } from '@/lib/server/backup/archive';
import { restore } from '@/lib/server/backup/restore';
import { disconnect } from '@/lib/server/db/client';
import { migrate, readMigrations } from '@/lib/server/db/migrate';
import { passUntil } from '../run-output';
import { credentialsOf } from '../server/client';
import { emptyDatabase, pointAt, sql } from '../server/database';
import { submit } from '../server/scenario';
import { stranger } from '../server/team';

const FORMATS = readdirSync('test/released').filter((name) => name.startsWith('format-'));
const migrations = readMigrations('.');

afterAll(disconnect);

describe.each(FORMATS)('%s', (format) => {
  const at = (name) => `test/released/${format}/${name}`;
  const facts = JSON.parse(readFileSync(at('facts.json'), 'utf8'));
  const LOADERS = {
    async dump(url) {
      await sql(url, String(gunzipSync(readFileSync(at('database.sql.gz')))));
      await migrate(url, migrations);
    },
    async backup(url) {
      await restore(url, await openArchive(at('database.backup')), facts.secret, migrations);
    },
  };

  it('sends back to review what a deactivated person had approved', async () => {
    const statusAfter = async (edit) => {
      const url = await emptyDatabase();
      await sql(url, String(gunzipSync(readFileSync(at('database.sql.gz')))));
      await sql(url, edit);
      await migrate(url, migrations);
      const ids = [facts.airGapped, facts.running].map((path) => path.split('/').at(-1));
      const rows = await sql(url, 'SELECT id, status::text FROM "Change"');
      return ids.map((id) => rows.find((row) => row.id === id).status);
    };
    const deactivate = 'UPDATE "User" SET "deactivatedAt" = now() WHERE id';
    const approvers = `IN (SELECT "userId" FROM "Decision" WHERE kind = 'approve')`;
    expect(await statusAfter(`${deactivate} NOT ${approvers}`)).toEqual(['approved', 'running']);
    expect(await statusAfter(`${deactivate} ${approvers}`)).toEqual(['in_review', 'running']);
  });

  describe.each(Object.keys(LOADERS))('from its %s', (source) => {
    const admin = stranger();

    beforeAll(async () => {
      const url = await emptyDatabase();
      process.env.QUORATE_SECRET = facts.secret;
      await LOADERS[source](url);
      await pointAt(url);
      await admin.ok('POST', '/session', credentialsOf('admin'));
    });

    it('gives the same replies, digests and audit chain', async () => {
      for (const [path, reply] of Object.entries(facts.replies)) {
        expect(await admin.ok('GET', path), path).toMatchObject(reply);
      }
      for (const [change, digest] of Object.entries(facts.digests)) {
        expect(await admin.ok('GET', `${change}/revisions/1/runbook`)).toContain(digest);
      }
      expect(await admin.ok('GET', `${facts.done}/run/record`)).toContain('1 joined, 1 removed');
      const chain = await admin.ok('GET', `/audit-events/verification?head=${facts.auditHead}`);
      expect(chain).toMatchObject({ valid: true });
    });

    it('submits the draft, and finishes the run that was under way', async () => {
      expect((await submit(admin, facts.draft)).hosts.joining).toEqual(['w3']);
      await passUntil(admin, facts.running);
      const { run } = await admin.ok('POST', `${facts.running}/run/close`, {});
      expect(run.outcome).toBe('1 joined');
    });

    it('verifies the bundle, and takes its journal', async () => {
      const key = createPublicKey(await admin.ok('GET', '/bundle-key'));
      expect(loadBundle(at('bundle.tar.gz'), key).state).toBe('valid');
      const text = readFileSync(at('journal.jsonl'), 'utf8');
      const receipt = await admin.ok('POST', `${facts.airGapped}/run/journal`, { text });
      expect(receipt.status).toBe('closed');
    });
  });
});
