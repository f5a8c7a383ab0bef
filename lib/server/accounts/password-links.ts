// Invitations, resets and recovery all end in a one-time link, so no admin learns a password.
import { hashPassword } from 'better-auth/crypto';
import type { Account, Invitation, LinkHolder, PasswordLink, User } from '@/lib/contract/accounts';
import { audit } from '../audit';
import { db, takeTurns, type Transaction } from '../db/client';
import { Refusal } from '../errors';
import { refuseLosingLastAdmin, setActive, setRole } from './administration';
import { hashOf, newSecret } from './bearer-secret';
import { getAccount } from './directory';
import { USER, addUser, storePassword } from './users';

const HOUR_MS = 60 * 60 * 1000;
const HOURS = { invitation: 7 * 24, recovery: 1 };

async function issueLink(
  tx: Transaction,
  userId: string,
  origin: string,
  hours: number,
): Promise<PasswordLink> {
  const { secret, hash } = newSecret();
  const link = { hash, expiresAt: new Date(Date.now() + hours * HOUR_MS) };
  await tx.passwordLink.upsert({ where: { userId }, create: { userId, ...link }, update: link });
  return {
    account: await getAccount(userId, tx),
    // Browsers keep what follows the # to themselves, so it reaches no proxy's log.
    url: `${origin}/set-password#${secret}`,
    expiresAt: link.expiresAt.toISOString(),
  };
}

export function invite(actor: User, invitation: Invitation, origin: string): Promise<PasswordLink> {
  return db().$transaction(async (tx) => {
    const { id, email } = await addUser(tx, actor, invitation);
    await audit(tx, actor, 'user.invited', {}, { email });
    return issueLink(tx, id, origin, HOURS.invitation);
  });
}

/** Ends the account's sessions, and forgets its password and its identity at the provider. */
export function resetAccount(actor: User, userId: string, origin: string): Promise<PasswordLink> {
  return db().$transaction(async (tx) => {
    await takeTurns(tx, 'users');
    const { email, status } = await getAccount(userId, tx);
    if (status === 'deactivated') {
      throw new Refusal('conflict', 'This account is deactivated. Reactivate it first.');
    }
    if (userId === actor.id) {
      throw new Refusal('conflict', 'Change your own password on your profile.');
    }
    await tx.account.deleteMany({ where: { userId } });
    await tx.session.deleteMany({ where: { userId } });
    await refuseLosingLastAdmin(tx);
    await audit(tx, actor, 'user.password-reset', {}, { email });
    return issueLink(tx, userId, origin, HOURS.invitation);
  });
}

/** For whoever runs the server. The old password works until the link is used. */
export function recoverAccount(
  account: Account,
  makeAdmin: boolean,
  origin: string,
): Promise<PasswordLink> {
  return db().$transaction(async (tx) => {
    await takeTurns(tx, 'users');
    const edit = { tx, actor: null, account };
    await setActive(edit, true);
    if (makeAdmin) await setRole(edit, 'admin');
    await audit(tx, null, 'user.recovered', {}, { email: account.email });
    return issueLink(tx, account.id, origin, HOURS.recovery);
  });
}

async function holderOf(secret: string, tx: Transaction = db()): Promise<User> {
  const link = await tx.passwordLink.findFirst({
    where: { hash: hashOf(secret), expiresAt: { gt: new Date() } },
    select: { user: { select: USER } },
  });
  if (link) return link.user;
  throw new Refusal(
    'not-found',
    'This link has been used, has expired or is incomplete. Ask the admin for a new one.',
  );
}

export async function linkHolder(secret: string): Promise<LinkHolder> {
  const { name, email } = await holderOf(secret);
  return { name, email };
}

/** Returns the address that the password is for. */
export async function redeemLink(secret: string, password: string): Promise<string> {
  // Hashing is slow on purpose, so a stranger must not be able to ask for it.
  await holderOf(secret);
  const hash = await hashPassword(password);
  return db().$transaction(async (tx) => {
    await takeTurns(tx, 'users');
    const user = await holderOf(secret, tx);
    await tx.passwordLink.delete({ where: { userId: user.id } });
    await tx.session.deleteMany({ where: { userId: user.id } });
    await tx.signInAttempt.deleteMany({ where: { email: user.email } });
    await storePassword(tx, user.id, hash);
    await audit(tx, user, 'user.password-set', {});
    return user.email;
  });
}
