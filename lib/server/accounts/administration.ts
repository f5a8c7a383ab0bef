import type { Account, AccountChange, Grant, User, UserRole } from '@/lib/contract/accounts';
import { audit } from '../audit';
import { IN_FLEET } from '../clusters/in-fleet';
import { db, takeTurns, type Transaction } from '../db/client';
import { Refusal } from '../errors';
import { recountApprovalsOf } from '../review/recount';
import { refuseOlderVersion } from '../versions';
import { getAccount } from './directory';
import { refuseUnknownClusters } from './users';

/** An account being changed. With no `actor`, the change comes from the command line. */
interface Edit {
  tx: Transaction;
  actor: User | null;
  account: Account;
}

const NEXT_VERSION = { version: { increment: 1 } } as const;

export async function setRole({ tx, actor, account }: Edit, role: UserRole | null): Promise<void> {
  const { id, email, role: from } = account;
  if (role === from) return;
  await tx.user.update({ where: { id }, data: { role, ...NEXT_VERSION } });
  await audit(tx, actor, 'user.role-changed', {}, { email, from, role });
}

async function setGrants({ tx, actor, account }: Edit, grants: Grant[]): Promise<void> {
  const { id: userId, email } = account;
  await refuseUnknownClusters(tx, grants);
  await tx.clusterGrant.deleteMany({ where: { userId, cluster: IN_FLEET } });
  await tx.clusterGrant.createMany({ data: grants.map((grant) => ({ userId, ...grant })) });

  const byCluster = (list: Grant[]): Map<string, UserRole> =>
    new Map(list.map(({ clusterId, role }) => [clusterId, role]));
  const [before, after] = [byCluster(account.grants), byCluster(grants)];
  for (const clusterId of new Set([...before.keys(), ...after.keys()])) {
    const [from, role] = [before.get(clusterId) ?? null, after.get(clusterId) ?? null];
    if (from === role) continue;
    await tx.user.update({ where: { id: userId }, data: NEXT_VERSION });
    await audit(tx, actor, 'user.grant-changed', { clusterId }, { email, from, role });
  }
}

/** No session, token or link from before a deactivation works again after it. */
export async function setActive({ tx, actor, account }: Edit, active: boolean): Promise<void> {
  const { id: userId, email, status } = account;
  if (active === (status !== 'deactivated')) return;
  const now = new Date();
  await tx.user.update({
    where: { id: userId },
    data: { deactivatedAt: active ? null : now, ...NEXT_VERSION },
  });
  await tx.session.deleteMany({ where: { userId } });
  await tx.passwordLink.deleteMany({ where: { userId } });
  await tx.apiToken.updateMany({ where: { userId, revokedAt: null }, data: { revokedAt: now } });
  await audit(tx, actor, active ? 'user.reactivated' : 'user.deactivated', {}, { email });
  await recountApprovalsOf(tx, actor, userId);
}

export async function refuseLosingLastAdmin(tx: Transaction): Promise<void> {
  const where = { role: 'admin', deactivatedAt: null, accounts: { some: {} } } as const;
  if ((await tx.user.count({ where })) === 0) {
    throw new Refusal('conflict', 'This is the only admin. Make someone else an admin first.');
  }
}

export function changeAccount(actor: User, id: string, change: AccountChange): Promise<Account> {
  return db().$transaction(async (tx) => {
    await takeTurns(tx, 'users');
    const edit = { tx, actor, account: await getAccount(id, tx) };
    refuseOlderVersion(change.version, edit.account.version, 'this account');
    if (change.role !== undefined) await setRole(edit, change.role);
    if (change.grants !== undefined) await setGrants(edit, change.grants);
    if (change.active !== undefined) await setActive(edit, change.active);
    await refuseLosingLastAdmin(tx);
    return getAccount(id, tx);
  });
}
