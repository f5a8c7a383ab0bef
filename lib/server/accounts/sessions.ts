import { isAPIError } from 'better-auth/api';
import { hashPassword, verifyPassword } from 'better-auth/crypto';
import {
  SIGN_ON_FAILURES,
  type Credentials,
  type PasswordChange,
  type User,
} from '@/lib/contract/accounts';
import { InputError } from '@/lib/core/model';
import { audit } from '../audit';
import { db, takeTurns } from '../db/client';
import { Refusal } from '../errors';
import { auth } from './auth';
import { findUser } from './users';

const MOST_ATTEMPTS = 10;
const ATTEMPT_MINUTES = 5;

export async function currentUser(headers: Headers): Promise<User | null> {
  const session = await auth().api.getSession({ headers });
  return session && findUser(session.user.id);
}

/** Counted by account and before the password is tried, so neither proxies nor parallel tries help. */
async function countAttempt(email: string): Promise<void> {
  await db().$transaction(async (tx) => {
    await takeTurns(tx, 'sign-in');
    const since = new Date(Date.now() - ATTEMPT_MINUTES * 60_000);
    await tx.signInAttempt.deleteMany({ where: { at: { lt: since } } });
    if ((await tx.signInAttempt.count({ where: { email } })) >= MOST_ATTEMPTS) {
      throw new Refusal(
        'too-many-attempts',
        `Too many wrong passwords for this account. Try again in ${ATTEMPT_MINUTES} minutes.`,
      );
    }
    await tx.signInAttempt.create({ data: { email } });
  });
}

/** Returns the user, with the headers that set the session cookie. */
export async function signIn(credentials: Credentials): Promise<{ user: User; headers: Headers }> {
  await countAttempt(credentials.email);
  try {
    const { response, headers } = await auth().api.signInEmail({
      body: credentials,
      returnHeaders: true,
    });
    const user = await findUser(response.user.id);
    if (!user) throw new Refusal('unauthenticated', SIGN_ON_FAILURES.deactivated);
    await db().$transaction(async (tx) => {
      await tx.signInAttempt.deleteMany({ where: { email: user.email } });
      await audit(tx, user, 'user.signed-in', {}, { with: 'password' });
    });
    return { user, headers };
  } catch (error) {
    if (!isAPIError(error) || error.statusCode >= 500) throw error;
    throw new Refusal('unauthenticated', 'The email address or the password is wrong.');
  }
}

/** Returns the headers that clear the session cookie. */
export async function signOut(request: Headers): Promise<Headers> {
  const { headers } = await auth().api.signOut({ headers: request, returnHeaders: true });
  return headers;
}

/** Ends every session of the account. */
export async function changePassword(user: User, change: PasswordChange): Promise<void> {
  await countAttempt(user.email);
  const where = { userId: user.id, providerId: 'credential' };
  const hash = (await db().account.findFirst({ where }))?.password;
  if (!hash || !(await verifyPassword({ hash, password: change.currentPassword }))) {
    throw new InputError({ cause: 'The current password is wrong.' });
  }
  const password = await hashPassword(change.newPassword);
  await db().$transaction(async (tx) => {
    await tx.account.updateMany({ where, data: { password } });
    await tx.session.deleteMany({ where: { userId: user.id } });
    await tx.signInAttempt.deleteMany({ where: { email: user.email } });
    await audit(tx, user, 'user.password-changed', {});
  });
}
