import { betterAuth } from 'better-auth';
import { verifyProviderIdToken, type OAuthProvider } from 'better-auth/oauth2';
import { genericOAuth } from 'better-auth/plugins/generic-oauth';
import * as z from 'zod';
import type { SignOnFailure } from '@/lib/contract/accounts';
import { fingerprint } from '../encryption';
import { log, logError } from '../log';
import type { OidcSettings } from '../settings';
import { claimsSchema, vouchedEmail, type Claims } from './email-claims';

const PATIENCE_MS = 10_000;

export class SignOnError extends Error {
  constructor(readonly failure: SignOnFailure) {
    super(failure);
  }
}

/** What has to be the same on the way out to the provider and on the way back. */
export const handshakeSchema = z.object({
  state: z.string(),
  nonce: z.string(),
  codeVerifier: z.string(),
  redirectURI: z.string(),
});
export type Handshake = z.infer<typeof handshakeSchema>;

export interface Identity {
  subject: string;
  /** Null unless the provider vouches for it. This may ask the provider again. */
  email(): Promise<string | null>;
}

const discoveryUrl = (issuer: string): string => `${issuer}/.well-known/openid-configuration`;

/**
 * Discovered for each sign-in, by a better-auth instance that has no database. So a provider that
 * is down holds up neither the server's start nor signing in with a password.
 */
async function discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<OAuthProvider> {
  const config = {
    providerId: 'oidc',
    discoveryUrl: discoveryUrl(issuer),
    clientId,
    clientSecret,
    // The one method that every provider has to support.
    authentication: clientSecret ? ('basic' as const) : undefined,
    scopes: ['openid', 'email', 'profile'],
    requireIdTokenVerification: true,
  };
  const { socialProviders } = await betterAuth({
    plugins: [genericOAuth({ config: [config] })],
    secret: fingerprint('sessions'),
    baseURL: 'http://127.0.0.1',
    logger: { level: 'error', log: (_level, message) => log.warn(message) },
    telemetry: { enabled: false },
  }).$context;

  const [provider] = socialProviders;
  if (!provider) throw new SignOnError('unreachable');
  if (provider.issuer?.replace(/\/+$/, '') !== issuer) {
    log.warn(
      { named: provider.issuer },
      'The provider names another issuer than QUORATE_OIDC_ISSUER',
    );
    throw new SignOnError('invalid');
  }
  return provider;
}

export async function authorisationUrl(settings: OidcSettings, shake: Handshake): Promise<string> {
  const provider = await discover(settings);
  return (await provider.createAuthorizationURL({ ...shake, idTokenNonce: shake.nonce })).href;
}

const endpointsSchema = z.object({ userinfo_endpoint: z.string().nullish() });

/** Undefined where the provider has no such endpoint, or does not open it to this client. */
async function fetchUserInfo(issuer: string, accessToken?: string): Promise<unknown> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const discovered = await fetch(discoveryUrl(issuer), { signal });
  const endpoint = endpointsSchema.parse(await discovered.json()).userinfo_endpoint;
  if (!endpoint) return undefined;
  const reply = await fetch(endpoint, {
    signal,
    headers: { Authorization: `Bearer ${accessToken}` },
  });
  if (reply.ok) return reply.json();
  if ([401, 403, 404].includes(reply.status)) return undefined;
  throw new Error(`It answered ${reply.status}`);
}

async function emailOf(
  settings: OidcSettings,
  claims: Claims,
  accessToken?: string,
): Promise<string | null> {
  const sources = [claims];
  // Even an address that is taken on trust is asked about, as the endpoint may disown it.
  if (vouchedEmail(sources, false).email === null) {
    const answer = await fetchUserInfo(settings.issuer, accessToken).catch((error) => {
      logError('The identity provider’s user-info endpoint failed', error);
      throw new SignOnError('unreachable');
    });
    const more = claimsSchema.safeParse(answer).data;
    if (more?.sub === claims.sub) sources.push(more);
  }
  const vouching = vouchedEmail(sources, settings.trustEmail);
  if (vouching.email === null) log.warn(vouching.why);
  return vouching.email;
}

function claimsIn(idToken: string): Claims | undefined {
  const [, payload = ''] = idToken.split('.');
  return claimsSchema.safeParse(JSON.parse(Buffer.from(payload, 'base64url').toString())).data;
}

/** Redeems the code, and checks the ID token's signature, issuer, audience, expiry and nonce. */
export async function identify(
  settings: OidcSettings,
  shake: Handshake,
  code: string,
): Promise<Identity> {
  const provider = await discover(settings);
  const tokens = await provider.validateAuthorizationCode({ ...shake, code }).catch((error) => {
    logError('The identity provider did not accept the code', error);
    return null;
  });
  if (!tokens) throw new SignOnError('invalid');
  const { idToken, accessToken } = tokens;
  const isSound = idToken && (await verifyProviderIdToken(provider, idToken, shake.nonce));
  const claims = isSound && claimsIn(idToken);
  if (!claims) {
    log.warn('The ID token is missing, or fails its signature, issuer, audience, expiry or nonce');
    throw new SignOnError('invalid');
  }
  return { subject: claims.sub, email: () => emailOf(settings, claims, accessToken) };
}
