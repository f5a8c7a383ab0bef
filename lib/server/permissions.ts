import { USER_ROLES, type User, type UserRole } from '@/lib/contract/accounts';
import { TOKEN_SCOPES, type TokenScope } from '@/lib/contract/tokens';
import type { Audience } from '@/lib/core/inventory';

export interface Permission {
  /** Without a cluster, this asks whether there is any on which it is allowed. */
  (user: User, clusterId?: string): boolean;
  /** Whether it is allowed on every cluster, including those added later. */
  everywhere(user: User): boolean;
  /** Ends the sentence "Your role does not let you …". */
  action: string;
  /** A token needs one of these. With none, only a person who is signed in is let in. */
  scopes: readonly TokenScope[];
}

const rank = (role: UserRole | null): number => (role ? USER_ROLES.indexOf(role) : -1);

function globalRole(user: User): UserRole | null {
  return user.token?.clusterId ? null : user.role;
}

/** The higher of the role for all clusters and the role granted on this one. */
export function roleOn(user: User, clusterId: string): UserRole | null {
  if (user.token?.clusterId && user.token.clusterId !== clusterId) return null;
  const granted = user.grants?.find((grant) => grant.clusterId === clusterId)?.role ?? null;
  return rank(granted) > rank(user.role) ? granted : user.role;
}

function namedClusterIds(user: User): string[] {
  if (user.token?.clusterId) return [user.token.clusterId];
  return (user.grants ?? []).map(({ clusterId }) => clusterId);
}

export function hasScope({ token }: User, scopes: readonly TokenScope[]): boolean {
  return !token || token.scopes.some((scope) => scopes.includes(scope));
}

function regardlessOfCluster(
  action: string,
  scopes: readonly TokenScope[],
  holds: (user: User) => boolean,
): Permission {
  const everywhere = (user: User): boolean => hasScope(user, scopes) && holds(user);
  return Object.assign((user: User) => everywhere(user), { everywhere, action, scopes });
}

function onAllClusters(
  action: string,
  lowest: UserRole,
  scopes: readonly TokenScope[] = [],
): Permission {
  return regardlessOfCluster(action, scopes, (user) => rank(globalRole(user)) >= rank(lowest));
}

function perCluster(
  action: string,
  lowest: UserRole,
  scopes: readonly TokenScope[] = [],
): Permission {
  const { everywhere } = onAllClusters(action, lowest, scopes);
  const allowed = (user: User, clusterId?: string): boolean => {
    if (everywhere(user)) return true;
    const asked = clusterId === undefined ? namedClusterIds(user) : [clusterId];
    return hasScope(user, scopes) && asked.some((id) => rank(roleOn(user, id)) >= rank(lowest));
  };
  return Object.assign(allowed, { everywhere, action, scopes });
}

export const isSignedIn = regardlessOfCluster('see this', TOKEN_SCOPES, () => true);
export const canManageOwnAccount = regardlessOfCluster('manage an account', [], () => true);

export const canView = perCluster('see this', 'viewer', TOKEN_SCOPES);
export const canManageClusters = perCluster('import or change clusters', 'author', ['inventory']);
export const canDownloadInventory = perCluster(
  'download inventories, which hold secrets',
  'author',
  ['inventory', 'run'],
);

/** Whoever may download an inventory is shown more of it. */
export const audienceOf = (user: User, clusterId: string): Audience =>
  canDownloadInventory(user, clusterId) ? 'owner' : 'viewer';

export const canAddEvidence = perCluster('add evidence', 'author', ['evidence', 'run']);
export const canAuthor = perCluster('write changes', 'author', ['plan']);
export const canComment = perCluster('comment on changes', 'author', ['plan']);
export const canRun = perCluster('run changes', 'author', ['run']);
export const canReview = perCluster('review changes', 'reviewer');
export const canSetPolicy = perCluster("set a cluster's policy", 'admin');
export const canRemoveClusters = perCluster('remove or restore clusters', 'admin', ['inventory']);
export const canReadAudit = perCluster('read the audit trail', 'admin', ['read']);

export const canCreateClusters = onAllClusters('add clusters', 'author', ['inventory']);
export const canSetFleetPolicy = onAllClusters('set policy for all clusters', 'admin');
export const canManageUsers = onAllClusters('manage accounts', 'admin');
export const canManageWebhooks = onAllClusters('manage webhooks', 'admin');
export const canVerifyAudit = onAllClusters('verify the audit trail', 'admin', ['read']);

/** The clusters on which `allowed` holds. */
export function visibleClusterIds(user: User, allowed: Permission = canView): string[] | 'all' {
  if (allowed.everywhere(user)) return 'all';
  return namedClusterIds(user).filter((id) => allowed(user, id));
}

/** The same as a Prisma filter on a cluster's id. */
export function clusterFilter(user: User, allowed?: Permission): { in: string[] } | undefined {
  const ids = visibleClusterIds(user, allowed);
  return ids === 'all' ? undefined : { in: ids };
}
