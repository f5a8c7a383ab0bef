import { OAuth2Server } from 'oauth2-mock-server';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { credentialsOf } from '@/test/server/client';
import { stranger, withTeam } from '@/test/server/team';
import { db } from '../db/client';

const team = withTeam();
const provider = new OAuth2Server();
let claims = {};

beforeAll(async () => {
  await provider.issuer.keys.generate('RS256');
  await provider.start(0, '127.0.0.1');
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
  provider.service.on('beforeTokenSigning', ({ payload }) => Object.assign(payload, claims));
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

it('takes an address that is not marked as verified only when told to', async () => {
  vi.stubEnv('QUORATE_OIDC_TRUST_EMAIL', '1');
  expect(await signOn({ ...person('author'), email_verified: undefined })).toEqual([
    '/changes',
    'author@example.com',
  ]);
});

it('says that the provider is down, and still takes passwords', async () => {
  await provider.stop();
  const { headers } = await stranger().call('GET', '/session/oidc');
  expect(headers.get('location')).toMatch(/^\/sign-in\?failure=unreachable/);
  await stranger().ok('POST', '/session', credentialsOf('admin'));
});
