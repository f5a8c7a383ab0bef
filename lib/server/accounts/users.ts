import { randomUUID } from 'node:crypto';
import { hashPassword } from 'better-auth/crypto';
import type { Grant, Invitation, NewUser, User } from '@/lib/contract/accounts';
import { InputError } from '@/lib/core/model';
import { audit } from '../audit';
import { IN_FLEET } from '../clusters/in-fleet';
import { db, takeTurns, type Transaction } from '../db/client';
import { Refusal } from '../errors';

export const USER = {
  id: true,
  name: true,
  email: true,
  role: true,
  grants: { select: { clusterId: true, role: true } },
} as const;

/** better-auth's name for the account that holds a password. */
export const PASSWORD_PROVIDER = 'credential';

export async function needsSetup(tx: Transaction = db()): Promise<boolean> {
  return (await tx.user.findFirst({ select: { id: true } })) === null;
}

/** Null for a deactivated account too. */
export function findUser(id: string): Promise<User | null> {
  return db().user.findUnique({ where: { id, deactivatedAt: null }, select: USER });
}

export async function refuseSecondSetup(tx?: Transaction): Promise<void> {
  if (!(await needsSetup(tx))) {
    throw new Refusal('conflict', 'Quorate is already set up. Ask its admin for an account.');
  }
}

export async function refuseUnknownClusters(tx: Transaction, grants: Grant[]): Promise<void> {
  const ids = grants.map(({ clusterId }) => clusterId);
  if ((await tx.cluster.count({ where: { id: { in: ids }, ...IN_FLEET } })) < ids.length) {
    throw new InputError({ cause: 'a grant names a cluster that is not in the fleet' });
  }
}

export async function storePassword(tx: Transaction, userId: string, hash: string): Promise<void> {
  const key = { providerId: PASSWORD_PROVIDER, accountId: userId };
  await tx.account.upsert({
    where: { providerId_accountId: key },
    create: { id: randomUUID(), userId, ...key, password: hash },
    update: { password: hash },
  });
}

/** Adds an account that has no way to sign in yet. With no `actor`, it has to be the first. */
export async function addUser(
  tx: Transaction,
  actor: User | null,
  { name, email, role, grants = [] }: Invitation,
): Promise<User> {
  await takeTurns(tx, 'users');
  if (!actor) await refuseSecondSetup(tx);
  if (await tx.user.findUnique({ where: { email } })) {
    throw new Refusal('conflict', `${email} already has an account.`);
  }
  await refuseUnknownClusters(tx, grants);
  const user = await tx.user.create({
    data: { id: randomUUID(), name, email, role, grants: { create: grants } },
    select: USER,
  });
  await audit(tx, actor ?? user, 'user.created', {}, { email, role });
  for (const { clusterId, role } of grants) {
    await audit(tx, actor, 'user.grant-changed', { clusterId }, { email, from: null, role });
  }
  return user;
}

export async function createUser(actor: User | null, account: NewUser): Promise<User> {
  const hash = await hashPassword(account.password);
  return db().$transaction(async (tx) => {
    const user = await addUser(tx, actor, account);
    await storePassword(tx, user.id, hash);
    return user;
  });
}
