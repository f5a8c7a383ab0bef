import * as z from 'zod';
import type { User } from '@/lib/contract/accounts';
import type { Page, PageQuery } from '@/lib/contract/common';
import {
  TOKEN_SCOPES,
  tokenScopeSchema,
  type CreatedToken,
  type NewToken,
  type Token,
} from '@/lib/contract/tokens';
import { PERSON, audit } from '../audit';
import { IN_FLEET } from '../clusters/in-fleet';
import { db } from '../db/client';
import type { Prisma } from '../db/generated/client';
import { Refusal, found } from '../errors';
import { belowNumber, toPage } from '../paging';
import { canManageUsers, canView } from '../permissions';
import { hashOf, newSecret } from './bearer-secret';
import { USER } from './users';

const DAY_MS = 24 * 60 * 60 * 1000;
const NOTE_USE_EVERY_MS = 60_000;
const NAMES = { user: PERSON, cluster: { select: { id: true, name: true } } } as const;
const scopesSchema = z.array(tokenScopeSchema);

type Row = Prisma.ApiTokenGetPayload<{ include: typeof NAMES }>;

function statusOf({ revokedAt, expiresAt }: Pick<Row, 'revokedAt' | 'expiresAt'>): Token['status'] {
  if (revokedAt) return 'revoked';
  return expiresAt > new Date() ? 'active' : 'expired';
}

function present(row: Row): Token {
  return {
    id: row.id,
    name: row.name,
    owner: row.user,
    scopes: scopesSchema.parse(row.scopes),
    cluster: row.cluster,
    status: statusOf(row),
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt.toISOString(),
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
  };
}

/** A token acts as its owner is now, so it never outlasts a role. */
export async function tokenUser(secret: string): Promise<User> {
  const row = await db().apiToken.findFirst({
    where: { hash: hashOf(secret), user: { deactivatedAt: null } },
    include: { user: { select: USER } },
  });
  if (!row) throw new Refusal('unauthenticated', 'This token is not valid here.');
  const status = statusOf(row);
  if (status !== 'active') {
    throw new Refusal('unauthenticated', `This token is ${status}. Make a new one.`);
  }
  const { id, name, clusterId, lastUsedAt } = row;
  if (Date.now() - (lastUsedAt?.getTime() ?? 0) > NOTE_USE_EVERY_MS) {
    await db().apiToken.update({ where: { id }, data: { lastUsedAt: new Date() } });
  }
  return { ...row.user, token: { id, name, clusterId, scopes: scopesSchema.parse(row.scopes) } };
}

export function createToken(user: User, request: NewToken): Promise<CreatedToken> {
  const { name, clusterId } = request;
  const scopes = TOKEN_SCOPES.filter((scope) => request.scopes.includes(scope));
  const expiresAt = new Date(Date.now() + request.expiresInDays * DAY_MS);
  const { secret, hash } = newSecret('quorate_');

  return db().$transaction(async (tx) => {
    if (clusterId) {
      const exists = await tx.cluster.count({ where: { id: clusterId, ...IN_FLEET } });
      if (!exists || !canView(user, clusterId)) found(null, 'cluster');
    }
    const row = await tx.apiToken.create({
      data: { userId: user.id, name, clusterId, scopes, expiresAt, hash },
      include: NAMES,
    });
    const detail = { name, scopes: scopes.join(' '), expiresAt: expiresAt.toISOString() };
    await audit(tx, user, 'token.created', { clusterId: clusterId ?? undefined }, detail);
    return { ...present(row), token: secret };
  });
}

/** Its owner can revoke a token, and so can an admin. */
export function revokeToken(user: User, id: string): Promise<Token> {
  const where = { id, userId: canManageUsers(user) ? undefined : user.id };
  return db().$transaction(async (tx) => {
    const { count } = await tx.apiToken.updateMany({
      where: { ...where, revokedAt: null },
      data: { revokedAt: new Date() },
    });
    const row = found(await tx.apiToken.findFirst({ where, include: NAMES }), 'token');
    if (count > 0) {
      const detail = { name: row.name, owner: row.user.name };
      await audit(tx, user, 'token.revoked', { clusterId: row.clusterId ?? undefined }, detail);
    }
    return present(row);
  });
}

export async function listTokens(userId: string, query: PageQuery): Promise<Page<Token>> {
  const rows = await db().apiToken.findMany({
    where: { userId, number: belowNumber(query) },
    orderBy: { number: 'desc' },
    take: query.limit + 1,
    include: NAMES,
  });
  return toPage(rows, query, ({ number }) => number, present);
}
