import type { Account } from '@/lib/contract/accounts';
import type { Page, PageQuery, Person } from '@/lib/contract/common';
import { IN_FLEET } from '../clusters/in-fleet';
import { db, type Transaction } from '../db/client';
import type { Prisma } from '../db/generated/client';
import { found } from '../errors';
import { afterText, toPage } from '../paging';
import { PASSWORD_PROVIDER } from './users';

const STANDING = {
  grants: {
    where: { cluster: IN_FLEET },
    include: { cluster: { select: { name: true } } },
    orderBy: { cluster: { name: 'asc' } },
  },
  accounts: { select: { providerId: true } },
  passwordLink: { select: { expiresAt: true } },
} as const;

type Row = Prisma.UserGetPayload<{ include: typeof STANDING }>;

function statusOf({ deactivatedAt, accounts }: Row): Account['status'] {
  if (deactivatedAt) return 'deactivated';
  return accounts.length > 0 ? 'active' : 'invited';
}

function present(row: Row): Account {
  const { id, name, email, role, grants, accounts, passwordLink, version } = row;
  const ways = accounts.map(({ providerId }) =>
    providerId === PASSWORD_PROVIDER ? 'password' : 'oidc',
  );
  return {
    id,
    name,
    email,
    role,
    grants: grants.map(({ clusterId, role, cluster }) => ({
      clusterId,
      clusterName: cluster.name,
      role,
    })),
    status: statusOf(row),
    signsInWith: [...new Set(ways)].sort(),
    linkExpiresAt: passwordLink?.expiresAt.toISOString() ?? null,
    version,
  };
}

export async function getAccount(id: string, tx: Transaction = db()): Promise<Account> {
  return present(found(await tx.user.findUnique({ where: { id }, include: STANDING }), 'account'));
}

export async function listAccounts(query: PageQuery): Promise<Page<Account>> {
  const rows = await db().user.findMany({
    where: { email: afterText(query) },
    orderBy: { email: 'asc' },
    take: query.limit + 1,
    include: STANDING,
  });
  return toPage(rows, query, ({ email }) => email, present);
}

/** Everyone with an event on these clusters, or on anything if there is no filter. */
export function listActors(clusterId: { in: string[] } | undefined): Promise<Person[]> {
  return db().user.findMany({
    where: { auditEvents: { some: { clusterId } } },
    orderBy: { name: 'asc' },
    select: { id: true, name: true },
  });
}
