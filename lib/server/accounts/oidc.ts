// Single sign-on lets in only those who have an account: there is no sign-up here either.
import { randomUUID } from 'node:crypto';
import { parseCookies } from 'better-auth/cookies';
import * as z from 'zod';
import { audit } from '../audit';
import { db, takeTurns, type Transaction } from '../db/client';
import type { User as UserRow } from '../db/generated/client';
import { seal, unseal } from '../encryption';
import { Refusal } from '../errors';
import { localPath } from '../local-path';
import { log } from '../log';
import { oidcSettings, publicUrl, type OidcSettings } from '../settings';
import { auth } from './auth';
import { newSecret } from './bearer-secret';
import { SignOnError, authorisationUrl, handshakeSchema, identify } from './identity-provider';

const COOKIE = 'quorate.sign-on';
const PATH = '/api/v1/session/oidc';
const SECONDS_TO_FINISH = 600;

const pendingSchema = handshakeSchema.extend({ next: z.string(), expires: z.number() });
type Pending = z.infer<typeof pendingSchema>;

interface Onward {
  location: string;
  headers: Headers;
}

function configured(): OidcSettings {
  const settings = oidcSettings();
  if (!settings) throw new Refusal('not-found', 'Single sign-on is not set up.');
  return settings;
}

/** The handshake travels in the browser, so any instance can finish what another began. */
function cookieOf(pending: Pending | null): string {
  const value = pending ? Buffer.from(seal(pending)).toString('base64url') : '';
  const secure = publicUrl()?.protocol === 'https:' ? '; Secure' : '';
  const age = pending ? SECONDS_TO_FINISH : 0;
  return `${COOKIE}=${value}; Path=${PATH}; Max-Age=${age}; HttpOnly; SameSite=Lax${secure}`;
}

function pendingIn(request: Headers): Pending | null {
  const value = parseCookies(request.get('cookie') ?? '').get(COOKIE) ?? '';
  try {
    const pending = unseal(Buffer.from(value, 'base64url'), pendingSchema);
    return pending.expires > Date.now() ? pending : null;
  } catch {
    return null;
  }
}

function backToSignIn(error: unknown, next: string): Onward {
  if (!(error instanceof SignOnError)) throw error;
  log.warn({ failure: error.failure }, 'Single sign-on failed');
  const query = new URLSearchParams({ failure: error.failure, next });
  return { location: `/sign-in?${query}`, headers: new Headers({ 'Set-Cookie': cookieOf(null) }) };
}

export async function beginSignOn(origin: string, next: string): Promise<Onward> {
  const pending = {
    state: newSecret().secret,
    nonce: newSecret().secret,
    codeVerifier: newSecret().secret,
    redirectURI: `${origin}${PATH}/callback`,
    next: localPath(next),
    expires: Date.now() + SECONDS_TO_FINISH * 1000,
  };
  try {
    const location = await authorisationUrl(configured(), pending);
    return { location, headers: new Headers({ 'Set-Cookie': cookieOf(pending) }) };
  } catch (error) {
    return backToSignIn(error, pending.next);
  }
}

function keyOf(issuer: string, subject: string): { providerId: string; accountId: string } {
  return { providerId: `oidc:${issuer}`, accountId: subject };
}

/** The address counts only the first time. After that the provider's subject does, which is never reused. */
async function accountFor(
  tx: Transaction,
  issuer: string,
  subject: string,
  email: string | null,
): Promise<UserRow> {
  const key = keyOf(issuer, subject);
  const linked = await tx.user.findFirst({ where: { accounts: { some: key } } });
  if (linked) return linked;

  if (!email) throw new SignOnError('unverified');
  const user = await tx.user.findUnique({ where: { email } });
  if (!user) throw new SignOnError('no-account');
  if (await tx.account.count({ where: { userId: user.id, providerId: key.providerId } })) {
    throw new SignOnError('other-identity');
  }
  await tx.account.create({ data: { id: randomUUID(), userId: user.id, ...key } });
  await tx.passwordLink.deleteMany({ where: { userId: user.id } });
  await audit(tx, user, 'user.identity-linked', {}, { issuer, subject });
  return user;
}

export async function finishSignOn(
  request: Headers,
  { state, code }: { state?: string; code?: string },
): Promise<Onward> {
  const settings = configured();
  const pending = pendingIn(request);
  try {
    if (!pending || pending.state !== state) throw new SignOnError('expired');
    if (!code) throw new SignOnError('denied');
    const identity = await identify(settings, pending, code);
    const isKnown = await db().account.count({ where: keyOf(settings.issuer, identity.subject) });
    const email = isKnown ? null : await identity.email();
    const userId = await db().$transaction(async (tx) => {
      await takeTurns(tx, 'users');
      const user = await accountFor(tx, settings.issuer, identity.subject, email);
      if (user.deactivatedAt) throw new SignOnError('deactivated');
      await audit(tx, user, 'user.signed-in', {}, { with: 'oidc' });
      return user.id;
    });
    const { headers } = await auth().api.startSession({ body: { userId }, returnHeaders: true });
    headers.append('Set-Cookie', cookieOf(null));
    return { location: pending.next, headers };
  } catch (error) {
    return backToSignIn(error, pending?.next ?? '/');
  }
}
