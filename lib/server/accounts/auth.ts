import { betterAuth, type Auth, type BetterAuthOptions } from 'better-auth';
import { prismaAdapter } from 'better-auth/adapters/prisma';
import { SHORTEST_PASSWORD } from '@/lib/contract/accounts';
import { db } from '../db/client';
import { fingerprint } from '../encryption';
import { isDemo, publicUrl } from '../settings';

const WEEK_IN_SECONDS = 7 * 24 * 60 * 60;

let instance: Auth | undefined;

/** better-auth's own routes are not mounted: ours call it, so there is no way to sign up. */
export function auth(): Auth {
  instance ??= betterAuth<BetterAuthOptions>({
    database: prismaAdapter(db(), { provider: 'postgresql' }),
    secret: fingerprint('sessions'),
    baseURL: publicUrl()?.origin ?? 'http://127.0.0.1',
    emailAndPassword: { enabled: true, disableSignUp: true, minPasswordLength: SHORTEST_PASSWORD },
    session: { expiresIn: WEEK_IN_SECONDS, disableSessionRefresh: true },
    advanced: {
      // Cookies ignore the port, so the demo must not overwrite a real session on the same machine.
      cookiePrefix: isDemo() ? 'quorate-demo' : 'quorate',
      useSecureCookies: publicUrl()?.protocol === 'https:',
    },
    logger: { disabled: true },
    telemetry: { enabled: false },
  });
  return instance;
}
