import type { User } from '@/lib/contract/accounts';

export interface Permission {
  (user: User): boolean;
  /** Ends the sentence "Your role does not let you …". */
  action: string;
}

function grant(action: string, roles: User['role'][]): Permission {
  return Object.assign((user: User) => roles.includes(user.role), { action });
}

const WRITERS: User['role'][] = ['author', 'reviewer', 'admin'];

export const canView = grant('see this', ['viewer', ...WRITERS]);
export const canManageClusters = grant('import or change clusters', WRITERS);
export const canAuthor = grant('write changes', WRITERS);
export const canDownloadInventory = grant('download inventories, which hold secrets', WRITERS);
export const canReview = grant('review changes', ['reviewer', 'admin']);
export const canManageUsers = grant('manage accounts', ['admin']);
export const canReadAudit = grant('read the whole audit trail', ['admin']);
