import { randomUUID } from 'node:crypto';
import { hashPassword } from 'better-auth/crypto';
import type { NewUser, User, UserRole } from '@/lib/contract/accounts';
import type { Page, PageQuery } from '@/lib/contract/common';
import { audit } from '../audit';
import { db, takeTurns, type Transaction } from '../db/client';
import { Refusal, found } from '../errors';
import { afterText, toPage } from '../paging';

export const USER = {
  id: true,
  name: true,
  email: true,
  role: true,
  grants: { select: { clusterId: true, role: true } },
} as const;

export async function needsSetup(tx: Transaction = db()): Promise<boolean> {
  return (await tx.user.findFirst({ select: { id: true } })) === null;
}

export function findUser(id: string): Promise<User | null> {
  return db().user.findUnique({ where: { id }, select: USER });
}

async function refuseSecondSetup(tx?: Transaction): Promise<void> {
  if (!(await needsSetup(tx))) {
    throw new Refusal('conflict', 'Quorate is already set up. Ask its admin for an account.');
  }
}

/** With no `actor` this is the first account, which only one caller can make. */
export async function createUser(actor: User | null, account: NewUser): Promise<User> {
  if (!actor) await refuseSecondSetup();
  const { password, grants, ...profile } = account;
  const hash = await hashPassword(password);

  return db().$transaction(async (tx) => {
    await takeTurns(tx, 'users');
    if (!actor) await refuseSecondSetup(tx);
    if (await tx.user.findUnique({ where: { email: profile.email } })) {
      throw new Refusal('conflict', `${profile.email} already has an account.`);
    }
    const id = randomUUID();
    const credential = {
      id: randomUUID(),
      providerId: 'credential',
      accountId: id,
      password: hash,
    };
    const user = await tx.user.create({
      data: { id, ...profile, grants: { create: grants }, accounts: { create: credential } },
      select: USER,
    });
    await audit(tx, actor ?? user, 'user.created', {}, { email: user.email, role: user.role });
    return user;
  });
}

export function setRole(actor: User, id: string, role: UserRole): Promise<User> {
  return db().$transaction(async (tx) => {
    await takeTurns(tx, 'users');
    const before = found(await tx.user.findUnique({ where: { id } }), 'account');
    const user = await tx.user.update({ where: { id }, data: { role }, select: USER });
    if ((await tx.user.count({ where: { role: 'admin' } })) === 0) {
      throw new Refusal('conflict', 'This is the only admin. Make someone else an admin first.');
    }
    await audit(tx, actor, 'user.role-changed', {}, { email: user.email, from: before.role, role });
    return user;
  });
}

export async function listUsers(query: PageQuery): Promise<Page<User>> {
  const rows = await db().user.findMany({
    where: { email: afterText(query) },
    orderBy: { email: 'asc' },
    take: query.limit + 1,
    select: USER,
  });
  return toPage(
    rows,
    query,
    (user) => user.email,
    (user) => user,
  );
}
