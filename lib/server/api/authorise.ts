import type { User } from '@/lib/contract/accounts';
import { currentUser } from '../accounts/sessions';
import { tokenUser } from '../accounts/tokens';
import { refuseRemovedCluster } from '../clusters/in-fleet';
import { db } from '../db/client';
import { Refusal, found } from '../errors';
import { canView, hasScope, type Permission } from '../permissions';
import type { Route } from './route';

export async function clusterOfChange(id: string): Promise<string> {
  const change = await db().change.findUnique({ where: { id }, select: { clusterId: true } });
  return found(change, 'change').clusterId;
}

async function caller({ headers }: Request): Promise<User> {
  // Other schemes belong to a proxy in front.
  const bearer = /^Bearer\b\s*(.*)$/i.exec(headers.get('authorization') ?? '')?.[1];
  const user = bearer === undefined ? await currentUser(headers) : await tokenUser(bearer);
  if (!user) throw new Refusal('unauthenticated', 'Sign in first.');
  return user;
}

/** For a cluster that is named in a request's body or query, which the dispatcher cannot see. */
export function demand(allowed: Permission, user: User, clusterId?: string): void {
  if (clusterId !== undefined && !canView(user, clusterId)) found(null, 'cluster');
  if (allowed(user, clusterId)) return;

  const { action, scopes } = allowed;
  if (hasScope(user, scopes)) {
    const who = user.token ? "This token's role or cluster" : 'Your role';
    throw new Refusal('forbidden', `${who} does not let you ${action}.`);
  }
  throw new Refusal(
    'forbidden',
    scopes.length > 0
      ? `To ${action}, a token needs the scope ${scopes.join(' or ')}.`
      : `No token can ${action}. Sign in to do that.`,
  );
}

/** A route below a cluster or a change is judged on that cluster. */
export async function authorise(
  { access, method, path, whenArchived }: Route,
  params: Record<string, string>,
  request: Request,
): Promise<User | null> {
  if (access === 'public') return null;
  const user = await caller(request);
  demand(access, user);

  const [, owner, name = ''] = /^\/(clusters|changes)\/\{(\w+)\}/.exec(path) ?? [];
  const id = params[name];
  if (id) {
    const clusterId = owner === 'changes' ? await clusterOfChange(id) : id;
    if (!canView(user, clusterId)) found(null, owner === 'changes' ? 'change' : 'cluster');
    demand(access, user, clusterId);
    if (method !== 'GET' && !whenArchived) await refuseRemovedCluster(clusterId);
  }
  return user;
}
