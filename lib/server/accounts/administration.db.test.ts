import { describe, expect, it } from 'vitest';
import { credentialsOf } from '@/test/server/client';
import { newCluster, newDraft } from '@/test/server/scenario';
import { stranger, withTeam } from '@/test/server/team';
import { db } from '../db/client';

const team = withTeam();
const PAST = new Date(Date.now() - 1000);
const password = 'a password of their own';

const statusOf = async (client, path = '/session') => (await client.call('GET', path)).status;
const pathOf = async (client) => `/users/${(await client.ok('GET', '/session')).id}`;
const redeem = ({ url }, client = stranger()) =>
  client.call('POST', '/password-links/redemption', { secret: url.split('#')[1], password });
const invite = (name, role = 'viewer') =>
  team.admin.ok('POST', '/invitations', { name, email: `${name}@example.com`, role });

describe('a link', () => {
  it('lets the invited person in once, and survives a password that is too short', async () => {
    const link = await invite('invited', 'author');
    expect(link).toMatchObject({
      account: { status: 'invited' },
      url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:3000\/set-password#[\w-]{43}$/),
    });
    const secret = link.url.split('#')[1];
    expect(JSON.stringify(await db().passwordLink.findMany())).not.toContain(secret);
    const short = await stranger().call('POST', '/password-links/redemption', {
      secret,
      password: 'short',
    });
    expect(short.status).toBe(422);

    const replies = await Promise.all([redeem(link), redeem(link)]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 404]);
    expect(replies.find(({ status }) => status === 200).json.role).toBe('author');
  });

  it('stops working when it expires, is replaced, or its account is deactivated', async () => {
    const first = await invite('slow');
    const path = `/users/${first.account.id}`;
    const second = await team.admin.ok('POST', `${path}/reset`);
    expect((await redeem(first)).status).toBe(404);
    await db().passwordLink.updateMany({ data: { expiresAt: PAST } });
    expect((await redeem(second)).status).toBe(404);

    const third = await team.admin.ok('POST', `${path}/reset`);
    await team.admin.ok('PATCH', path, { active: false });
    expect((await redeem(third)).status).toBe(404);
  });

  it('from a reset ends the old password and sessions', async () => {
    const person = await team.admin.addUser('viewer', 'reset');
    const link = await team.admin.ok('POST', `${await pathOf(person)}/reset`);
    expect(await statusOf(person)).toBe(401);
    expect((await stranger().call('POST', '/session', credentialsOf('reset'))).status).toBe(401);
    await redeem(link, person);
    expect(await statusOf(person)).toBe(200);
  });
});

it('shuts a deactivated account out, and gives back only its password on reactivation', async () => {
  const person = await team.admin.addUser('author', 'gone');
  const [path, token] = [await pathOf(person), await person.withToken(['read'])];
  expect((await team.admin.ok('PATCH', path, { active: false })).status).toBe('deactivated');
  expect([await statusOf(person), await statusOf(token)]).toEqual([401, 401]);
  const refused = await stranger().call('POST', '/session', credentialsOf('gone'));
  expect([refused.status, refused.headers.get('set-cookie')]).toEqual([401, null]);

  await team.admin.ok('PATCH', path, { active: true });
  expect([await statusOf(person), await statusOf(token)]).toEqual([401, 401]);
  await person.ok('POST', '/session', credentialsOf('gone'));
});

it('counts neither an invited admin nor the admin of one cluster as a second admin', async () => {
  const { id: clusterId } = await newCluster(team.author);
  await invite('future-admin', 'admin');
  const me = await pathOf(team.admin);
  for (const change of [
    { active: false },
    { role: null, grants: [{ clusterId, role: 'admin' }] },
  ]) {
    expect((await team.admin.call('PATCH', me, change)).status).toBe(409);
  }
  expect(await team.admin.ok('GET', me)).toMatchObject({ role: 'admin', grants: [] });
});

it('takes the higher of the two roles, at once, for the person and their tokens', async () => {
  const [mine, other] = [await newCluster(team.author), await newCluster(team.author)];
  const grant = { clusterId: mine.id, role: 'author' };
  const person = await team.admin.addUser('viewer', 'granted', [grant]);
  const [path, token] = [await pathOf(person), await person.withToken(['plan'])];
  await newDraft(token, mine);
  await expect(newDraft(person, other)).rejects.toThrow('403');

  for (const grants of [[grant, grant], [{ ...grant, clusterId: 'none' }]]) {
    expect((await team.admin.call('PATCH', path, { grants })).status).toBe(422);
  }
  await team.admin.ok('PATCH', path, { grants: [] });
  await expect(newDraft(token, mine)).rejects.toThrow('403');

  const { items } = await team.admin.ok('GET', `/audit-events?cluster=${mine.id}`);
  expect(items.slice(0, 2)).toMatchObject([
    { action: 'user.grant-changed', detail: { from: 'author', role: null } },
    { action: 'change.created', detail: { viaToken: 'Test' } },
  ]);
});

describe('a token', () => {
  it('is stored as a hash, and never shown again', async () => {
    const { token } = await team.author.withToken(['read']);
    expect(JSON.stringify(await db().apiToken.findMany())).not.toContain(token);
    expect((await team.author.call('GET', '/tokens')).text).not.toContain(token);
    expect((await team.admin.call('GET', '/audit-events')).text).not.toContain(token);
  });

  it('is revoked by its owner or an admin, and by nobody else', async () => {
    for (const revoker of [team.author, team.admin]) {
      const token = await team.author.withToken(['read']);
      const path = `/tokens/${(await token.ok('GET', '/session')).token.id}`;
      expect((await team.reviewer.call('DELETE', path)).status).toBe(404);
      expect(await statusOf(token)).toBe(200);
      await revoker.ok('DELETE', path);
      expect((await token.call('GET', '/session')).json.error.message).toMatch(/is revoked/);
    }
  });

  it('expires, and a bad one does not fall back on the cookie', async () => {
    const token = await team.author.withToken(['read']);
    await db().apiToken.updateMany({ data: { expiresAt: PAST } });
    expect((await token.call('GET', '/session')).json.error.message).toMatch(/is expired/);
    const both = await team.admin.call('GET', '/session', undefined, {
      authorization: 'Bearer wrong',
    });
    expect(both.status).toBe(401);
  });

  it.each([{ scopes: [] }, { scopes: ['approve'] }, { expiresInDays: 0 }, { expiresInDays: 367 }])(
    'is not made with %j',
    async (fault) => {
      const request = { name: 'Faulty', scopes: ['read'], ...fault };
      expect((await team.author.call('POST', '/tokens', request)).status).toBe(422);
    },
  );
});
