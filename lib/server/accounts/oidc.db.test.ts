import { OAuth2Server } from 'oauth2-mock-server';
import { afterAll, beforeAll, beforeEach, expect, it, vi } from 'vitest';
import { credentialsOf } from '@/test/server/client';
import { behindProxy } from '@/test/server/proxy';
import { stranger, withTeam } from '@/test/server/team';
import { db } from '../db/client';

const team = withTeam();
const provider = new OAuth2Server();
let claims = {};
let userInfo: { statusCode?: number; body?: object } = {};

beforeAll(async () => {
  await provider.issuer.keys.generate('RS256');
  await provider.start(0, '127.0.0.1');
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
  provider.service.on('beforeTokenSigning', ({ payload }) => Object.assign(payload, claims));
  provider.service.on('beforeUserinfo', (reply) => Object.assign(reply, userInfo));
});
beforeEach(() => {
  userInfo = {};
  vi.stubEnv('QUORATE_OIDC_TRUST_EMAIL', '');
  vi.stubEnv('QUORATE_OIDC_ISSUER', provider.issuer.url);
  vi.stubEnv('QUORATE_OIDC_CLIENT_ID', 'quorate');
  vi.stubEnv('QUORATE_OIDC_CLIENT_SECRET', 'the-client-secret');
});
afterAll(() => provider.listening && provider.stop());

const person = (name) => ({
  sub: `id-${name}`,
  email: `${name}@example.com`,
  email_verified: true,
});

/** Goes to the provider, and returns the path that it sends the browser back to. */
async function begin(browser, next = '/changes') {
  const out = await browser.call('GET', `/session/oidc?${new URLSearchParams({ next })}`);
  const address = new URL(out.headers.get('location'));
  expect(address.searchParams.get('code_challenge_method')).toBe('S256');
  const back = await fetch(address, { redirect: 'manual' });
  return back.headers.get('location').replace(`${browser.origin}/api/v1`, '');
}

/** Where the browser ends up, or why not, and who is then signed in. */
async function finish(browser, callback) {
  const location = (await browser.call('GET', callback)).headers.get('location');
  const { json } = await browser.call('GET', '/session');
  return [/failure=([\w-]+)/.exec(location)?.[1] ?? location, json.email];
}

async function signOn(as, next?) {
  claims = as;
  const browser = stranger();
  return finish(browser, await begin(browser, next));
}

it('lets an invited person in, and from then on knows them by their subject', async () => {
  const invitation = { name: 'Invited', email: 'invited@example.com', role: 'author' };
  const { account } = await team.admin.ok('POST', '/invitations', invitation);
  const signedIn = ['/changes', invitation.email];

  expect(await signOn({ ...person('invited'), email: 'Invited@Example.com' })).toEqual(signedIn);
  expect(await team.admin.ok('GET', `/users/${account.id}`)).toMatchObject({
    status: 'active',
    signsInWith: ['oidc'],
    linkExpiresAt: null,
  });
  expect(await signOn({ ...person('invited'), email: 'admin@example.com' })).toEqual(signedIn);
  expect(await signOn({ ...person('invited'), sub: 'a-successor' })).toEqual([
    'other-identity',
    undefined,
  ]);

  await team.admin.ok('PATCH', `/users/${account.id}`, { active: false });
  expect(await signOn(person('invited'))).toEqual(['deactivated', undefined]);
});

it.each([
  ['no-account', person('unknown')],
  ['unverified', { ...person('admin'), email_verified: false }],
  ['unverified', { ...person('admin'), email_verified: undefined }],
  ['invalid', { ...person('admin'), aud: 'another-client' }],
  ['invalid', { ...person('admin'), iss: 'https://id.example.com' }],
  ['invalid', { ...person('admin'), nonce: 'of-another-sign-in' }],
  ['invalid', { ...person('admin'), exp: 1_000_000_000 }],
])('fails as %s for %j, and makes no account', async (failure, as) => {
  const accounts = await db().account.count();
  expect(await signOn(as)).toEqual([failure, undefined]);
  expect(await db().account.count()).toBe(accounts);
});

it.each([
  ['is missing', () => undefined],
  [
    'has a wrong signature',
    (token) => token.replace(/[^.]+$/, (signature) => [...signature].reverse().join('')),
  ],
])('fails where the ID token %s', async (_, change) => {
  provider.service.once('beforeResponse', ({ body }) => (body.id_token = change(body.id_token)));
  expect(await signOn(person('admin'))).toEqual(['invalid', undefined]);
});

it('finishes only in the browser that began', async () => {
  claims = person('viewer');
  const [first, second] = [stranger(), stranger()];
  const callback = await begin(first);
  expect(await finish(stranger(), callback)).toEqual(['expired', undefined]);
  await begin(second);
  expect(await finish(second, callback)).toEqual(['expired', undefined]);
  expect(await finish(first, callback.replace(/code=[^&]+/, 'error=access_denied'))).toEqual([
    'denied',
    undefined,
  ]);
});

it('never sends the browser on to another site', async () => {
  expect(await signOn(person('viewer'), '//example.com/x')).toEqual(['/x', 'viewer@example.com']);
});

let invitations = 0;

/** `ADDRESS` stands for that of someone newly invited. */
async function firstSignOn(token: object, info: object | number) {
  const sub = `first-${++invitations}`;
  const email = `${sub}@example.com`;
  await team.admin.ok('POST', '/invitations', { name: sub, email });
  const own = (said) => JSON.parse(JSON.stringify({ sub, ...said }).replaceAll(ADDRESS, email));
  userInfo = typeof info === 'number' ? { statusCode: info } : { body: own(info) };
  const [outcome, signedIn] = await signOn(own(token));
  return signedIn === email ? 'signed in' : outcome;
}

const ADDRESS = 'ADDRESS';
const EMAIL = { email: ADDRESS };
const VERIFIED = { ...EMAIL, email_verified: true };
const USERNAME = { preferred_username: ADDRESS };

it.each([
  ['Okta', EMAIL, VERIFIED, 'signed in', 'signed in'],
  ['Okta, with a thin ID token', {}, VERIFIED, 'signed in', 'signed in'],
  ['Okta, unverified', EMAIL, { ...EMAIL, email_verified: false }, 'unverified', 'unverified'],
  ['Entra ID', { ...EMAIL, xms_edov: true }, 500, 'signed in', 'signed in'],
  ['Entra ID, with no email', { ...USERNAME, xms_edov: '1' }, {}, 'signed in', 'signed in'],
  ['Entra ID, with no xms_edov', USERNAME, 401, 'unverified', 'signed in'],
  ['Entra ID, for another domain', { ...EMAIL, xms_edov: false }, {}, 'unverified', 'unverified'],
  ['a false in words', { ...EMAIL, email_verified: 'false' }, VERIFIED, 'unverified', 'unverified'],
  ['a chosen user name', { ...USERNAME, email_verified: true }, {}, 'unverified', 'signed in'],
  ['user info of someone else', EMAIL, { ...VERIFIED, sub: 'other' }, 'unverified', 'signed in'],
  [
    'another verified address',
    EMAIL,
    { ...VERIFIED, email: 'x@example.com' },
    'no-account',
    'no-account',
  ],
  ['user info that is down', EMAIL, 503, 'unreachable', 'unreachable'],
])('%s: by default, and with addresses on trust', async (_, token, info, strict, trusting) => {
  expect(await firstSignOn(token, info)).toBe(strict);
  vi.stubEnv('QUORATE_OIDC_TRUST_EMAIL', '1');
  expect(await firstSignOn(token, info)).toBe(trusting);
});

it('asks the provider through the proxy', async () => {
  const asked = await behindProxy();
  expect(await firstSignOn(EMAIL, VERIFIED)).toBe('signed in');
  const paths = asked.map((line) => line.replace(provider.issuer.url, ''));
  expect(paths).toEqual(
    expect.arrayContaining([
      'GET /.well-known/openid-configuration',
      'POST /token',
      'GET /jwks',
      'GET /userinfo',
    ]),
  );
});

it('says that the provider is down, and still takes passwords', async () => {
  await provider.stop();
  const { headers } = await stranger().call('GET', '/session/oidc');
  expect(headers.get('location')).toMatch(/^\/sign-in\?failure=unreachable/);
  await stranger().ok('POST', '/session', credentialsOf('admin'));
});
