import { betterAuth } from 'better-auth';
import type { OAuthProvider } from 'better-auth/oauth2';
import { genericOAuth } from 'better-auth/plugins/generic-oauth';
import * as z from 'zod';
import type { SignOnFailure } from '@/lib/contract/accounts';
import { fingerprint } from '../encryption';
import { log, logError } from '../log';
import type { OidcSettings } from '../settings';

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
  /** Null unless the provider vouches for it. */
  email: string | null;
}

/**
 * Discovered for each sign-in, by a better-auth instance that has no database. So a provider that
 * is down holds up neither the server's start nor signing in with a password.
 */
async function discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<OAuthProvider> {
  const config = {
    providerId: 'oidc',
    discoveryUrl: `${issuer}/.well-known/openid-configuration`,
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
  // Without an ID token, better-auth would go on to trust the user-info endpoint alone.
  const profile =
    tokens?.idToken &&
    (await provider.getUserInfo({ ...tokens, expectedIdTokenNonce: shake.nonce }));
  const claims = z.object({ sub: z.string().min(1) }).safeParse(profile && profile.data).data;
  if (!profile || !claims) throw new SignOnError('invalid');

  const { email, emailVerified } = profile.user;
  const vouched = emailVerified || settings.trustEmail;
  return { subject: claims.sub, email: vouched && email ? email.toLowerCase() : null };
}
