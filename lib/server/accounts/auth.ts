import { betterAuth, type Auth, type BetterAuthOptions } from 'better-auth';
import { prismaAdapter } from 'better-auth/adapters/prisma';
import { createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import * as z from 'zod';
import { SHORTEST_PASSWORD } from '@/lib/contract/accounts';
import { db } from '../db/client';
import { fingerprint } from '../encryption';
import { found } from '../errors';
import { isDemo, publicUrl } from '../settings';

const WEEK_IN_SECONDS = 7 * 24 * 60 * 60;

const startSession = createAuthEndpoint(
  '/start-session',
  { method: 'POST', body: z.object({ userId: z.string() }) },
  async (call) => {
    const { internalAdapter } = call.context;
    const user = found(await internalAdapter.findUserById(call.body.userId), 'account');
    await setSessionCookie(call, { user, session: await internalAdapter.createSession(user.id) });
  },
);
/** Signs in someone for whom an identity provider has vouched. */
const vouched = { id: 'vouched', endpoints: { startSession } };

type Options = Omit<BetterAuthOptions, 'plugins'> & { plugins: [typeof vouched] };

// Bound to the client, which is another one after `disconnect`.
const instances = new WeakMap<object, Auth<Options>>();

/** better-auth's own routes are not mounted: ours call it, so there is no way to sign up. */
export function auth(): Auth<Options> {
  const instance =
    instances.get(db()) ??
    betterAuth<Options>({
      plugins: [vouched],
      database: prismaAdapter(db(), { provider: 'postgresql' }),
      secret: fingerprint('sessions'),
      baseURL: publicUrl()?.origin ?? 'http://127.0.0.1',
      emailAndPassword: {
        enabled: true,
        disableSignUp: true,
        minPasswordLength: SHORTEST_PASSWORD,
      },
      session: { expiresIn: WEEK_IN_SECONDS, disableSessionRefresh: true },
      advanced: {
        database: { joins: true },
        // Cookies ignore the port, so the demo must not overwrite a real session on the same machine.
        cookiePrefix: isDemo() ? 'quorate-demo' : 'quorate',
        useSecureCookies: publicUrl()?.protocol === 'https:',
      },
      logger: { disabled: true },
      telemetry: { enabled: false },
    });
  instances.set(db(), instance);
  return instance;
}
