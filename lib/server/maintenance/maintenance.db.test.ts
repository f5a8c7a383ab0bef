// The built commands, as an admin types them.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Client, accountOf, credentialsOf } from '@/test/server/client';
import { emptyDatabase } from '@/test/server/database';
import { newCluster, newDraft, submit } from '@/test/server/scenario';
import { serve, spawnQuorate, temporaryFolder } from '@/test/server/serve';

const parent = temporaryFolder();
const at = (name) => join(parent, name);
const PASSPHRASE = ['--passphrase-file', at('passphrase')];
const servers = [];
let first, change, plan;

async function start(folder, env = {}) {
  servers.push(await serve(['--data-dir', at(folder)], env));
  return new Client(servers.at(-1).origin);
}

async function quorate(args, folder, env = {}, status = 0) {
  const { code, output } = await spawnQuorate([...args, '--data-dir', at(folder)], env).ended;
  expect(code, output).toBe(status);
  return output;
}

beforeAll(async () => {
  writeFileSync(at('passphrase'), 'a passphrase for this test\n');
  first = await start('first');
  await first.ok('POST', '/setup', accountOf('admin'));
  change = await newDraft(first, await newCluster(first));
  plan = await submit(first, change);
});

afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(parent, { recursive: true });
});

it('moves everything from a running private database to DATABASE_URL, and back', async () => {
  const external = { DATABASE_URL: await emptyDatabase() };
  await quorate(['backup', at('one'), ...PASSPHRASE], 'first');
  expect(await quorate(['restore', at('one')], 'second', external, 2)).toContain('secret');
  await quorate(['restore', at('one'), ...PASSPHRASE], 'second', external);

  await quorate(['backup', at('two')], 'second', external);
  const secret = ['--secret-file', at('second/secret')];
  expect(await quorate(['restore', at('two'), ...secret], 'third')).toContain('chain is valid');

  const admin = await start('third');
  await admin.ok('POST', '/session', credentialsOf('admin'));
  expect(await admin.ok('GET', `${change}/revisions/1/plan`)).toEqual(plan);
  expect(await admin.ok('GET', '/audit-events/verification')).toMatchObject({ valid: true });
});

it('lets a locked-out admin choose a new password, once', async () => {
  const { email } = credentialsOf('admin');
  const [, secret] = /set-password#(\S+)/.exec(await quorate(['recover', email], 'first'));
  const admin = new Client(first.origin);
  const password = 'another long password';
  await admin.ok('POST', '/password-links/redemption', { secret, password });
  await admin.ok('POST', '/session', { email, password });
  const again = await admin.call('POST', '/password-links/redemption', { secret, password });
  expect(again.status).toBeGreaterThanOrEqual(400);
  expect(await quorate(['recover', 'nobody@example.com'], 'first', {}, 2)).toContain(email);
});
