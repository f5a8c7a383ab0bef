import { afterEach, expect, it, vi } from 'vitest';
import { accountOf } from '@/test/server/client';
import { withDatabase } from '@/test/server/database';
import { stranger } from '@/test/server/team';
import { configure } from '../launcher/environment';
import { setupLink } from './setup';

withDatabase();
afterEach(() => vi.unstubAllEnvs());

const admin = stranger();
const setUp = async (secret?: string) =>
  (await admin.call('POST', '/setup', { ...accountOf('admin'), secret })).status;

/** Takes the settings of `quorate serve --host`, and listens nowhere. */
function configureFor(host: string) {
  const set = 'QUORATE_DEMO QUORATE_OFF_LOOPBACK QUORATE_DIST NODE_ENV NEXT_TELEMETRY_DISABLED';
  for (const name of set.split(' ')) vi.stubEnv(name, undefined);
  configure({ host, port: 3000, dataDir: '', demo: false, dev: true });
}

it('needs no link on loopback', async () => {
  configureFor('127.0.0.1');
  expect(await setupLink('http://127.0.0.1:3000')).toBeNull();
});

it('needs the link off loopback', async () => {
  configureFor('0.0.0.0');
  expect(await setupLink('http://0.0.0.0:3000')).toMatch(/^http:\/\/localhost:3000\/setup#\w{64}$/);
  expect(await setUp()).toBe(403);
});

it('needs the whole link behind a proxy, and takes it once', async () => {
  vi.stubEnv('QUORATE_URL', 'https://quorate.example.com');
  const [page, secret] = (await setupLink('http://127.0.0.1:3000')).split('#');
  expect(page).toBe('https://quorate.example.com/setup');
  for (const wrong of [undefined, '', secret.slice(0, -1)]) expect(await setUp(wrong)).toBe(403);
  expect([await setUp(secret), await setUp(secret)]).toEqual([201, 409]);
  expect(await setupLink('http://127.0.0.1:3000')).toBeNull();

  const invited = await admin.ok('POST', '/invitations', { name: 'New', email: 'new@example.com' });
  expect(invited.account).toMatchObject({ role: null, grants: [] });
});
