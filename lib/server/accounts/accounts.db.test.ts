import { expect, it } from 'vitest';
import { accountOf, credentialsOf } from '@/test/server/client';
import { withDatabase } from '@/test/server/database';
import { stranger } from '@/test/server/team';
import { db } from '../db/client';

withDatabase();
let admin;

it('lets exactly one of several first visitors create the admin', async () => {
  const visitors = Array.from({ length: 6 }, stranger);
  const replies = await Promise.all(
    visitors.map((visitor, n) => visitor.call('POST', '/setup', accountOf(`first${n}`))),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409, 409, 409]);
  expect(await db().user.count()).toBe(1);

  admin = visitors[replies.findIndex(({ status }) => status === 201)];
  expect((await admin.ok('GET', '/session')).role).toBe('admin');
});

it('has no one-click sign-in outside the demo', async () => {
  expect((await stranger().call('POST', '/session/demo', { role: 'admin' })).status).toBe(404);
});

it('refuses a short password and a second account for one address', async () => {
  const account = { ...accountOf('twice'), role: 'viewer' };
  const short = await admin.call('POST', '/users', { ...account, password: 'short' });
  expect(short.json.error.problems).toEqual([
    { field: 'password', cause: 'a password needs at least 10 characters' },
  ]);

  await admin.ok('POST', '/users', account);
  expect(
    (await admin.call('POST', '/users', { ...account, email: 'TWICE@example.com' })).status,
  ).toBe(409);
});

it('sets a cookie that scripts cannot read, and ends the session on sign-out', async () => {
  await admin.addUser('viewer', 'leaving');
  const client = stranger();
  const { headers } = await client.call('POST', '/session', credentialsOf('leaving'));
  expect(headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);

  const { cookie } = client;
  await client.ok('DELETE', '/session');
  expect((await client.call('GET', '/session', undefined, { cookie })).status).toBe(401);
});

it('limits wrong passwords for each account', async () => {
  await admin.addUser('viewer', 'forgetful');
  const wrong = { ...credentialsOf('forgetful'), password: 'not the password' };
  const replies = await Promise.all(
    Array.from({ length: 12 }, () => stranger().call('POST', '/session', wrong)),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), 429, 429]);
  expect((await stranger().call('POST', '/session', credentialsOf('twice'))).status).toBe(200);
});

it('changes a password only with the old one, and ends the other sessions', async () => {
  const here = await admin.addUser('viewer', 'careful');
  const elsewhere = stranger();
  await elsewhere.ok('POST', '/session', credentialsOf('careful'));
  const change = {
    currentPassword: credentialsOf('careful').password,
    newPassword: 'another long password',
  };

  expect(
    (await here.call('PUT', '/session/password', { ...change, currentPassword: 'x' })).status,
  ).toBe(422);
  await here.ok('PUT', '/session/password', change);
  expect((await here.call('GET', '/session')).status).toBe(200);
  expect((await elsewhere.call('GET', '/session')).status).toBe(401);
});

it('applies a new role at once, and always keeps an admin', async () => {
  const promoted = await admin.addUser('viewer', 'promoted');
  const me = await admin.ok('GET', '/session');
  expect((await admin.call('PATCH', `/users/${me.id}`, { role: 'viewer' })).status).toBe(409);

  await admin.ok('PATCH', `/users/${(await promoted.ok('GET', '/session')).id}`, { role: 'admin' });
  expect((await promoted.call('GET', '/users')).status).toBe(200);
});
