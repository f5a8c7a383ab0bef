import { timingSafeEqual } from 'node:crypto';
import type { Setup } from '@/lib/contract/accounts';
import { fingerprint } from '../encryption';
import { Refusal } from '../errors';
import { isReachableByOthers, publicUrl } from '../settings';
import { hashOf } from './bearer-secret';
import { createUser, needsSetup, refuseSecondSetup } from './users';

/** From the server's secret, so every instance and every restart prints the same link. */
const setupSecret = (): string => fingerprint('setup');

/** What the server prints on starting. Null where no link is needed. */
export async function setupLink(listeningAt: string): Promise<string | null> {
  if (!isReachableByOthers() || !(await needsSetup())) return null;
  // No browser opens an address that stands for every interface.
  const local = listeningAt.replace(/\/\/(0\.0\.0\.0|\[::\]):/, '//localhost:');
  return `${publicUrl()?.origin ?? local}/setup#${setupSecret()}`;
}

function isSetupSecret(given: string): boolean {
  return timingSafeEqual(Buffer.from(hashOf(given)), Buffer.from(hashOf(setupSecret())));
}

export async function createFirstAdmin({ secret = '', ...account }: Setup): Promise<void> {
  await refuseSecondSetup();
  if (isReachableByOthers() && !isSetupSecret(secret)) {
    throw new Refusal(
      'forbidden',
      'Open the whole setup link that the server printed when it started.',
    );
  }
  await createUser(null, { ...account, role: 'admin' });
}
