import type { Credentials, DemoRole } from '@/lib/contract/accounts';
import { fingerprint } from '../encryption';
import { Refusal } from '../errors';
import { isDemo } from '../settings';

/** The passwords come from the demo's own secret, so there is no default password even here. */
export function demoCredentials(role: DemoRole): Credentials {
  if (!isDemo()) throw new Refusal('not-found', 'One-click sign-in exists only in the demo.');
  return { email: `${role}@example.com`, password: fingerprint('demo-password', role) };
}
