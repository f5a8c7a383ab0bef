import type { AuditEvent, User } from '@/lib/contract/accounts';
import type { Person } from '@/lib/contract/common';
import type { Transaction } from '../db/client';
import { queueDeliveries } from '../webhooks/outbox';

export { PERSON, listAuditEvents } from './queries';

type Thing =
  | 'user'
  | 'token'
  | 'webhook'
  | 'cluster'
  | 'inventory'
  | 'evidence'
  | 'policy'
  | 'freeze'
  | 'change'
  | 'run'
  | 'bundle'
  | 'backup';

/** What was acted on, then what happened to it: `change.approved`. */
type Action = `${Thing}.${string}`;

export interface Subject {
  clusterId?: string;
  changeId?: string;
}

/**
 * Call this inside the transaction that makes the change. `detail` never holds a secret, as
 * webhooks carry it too. With no `actor`, the server or its command line did it.
 */
export async function audit(
  tx: Transaction,
  actor: (Person & Pick<User, 'token'>) | null,
  action: Action,
  { clusterId, changeId }: Subject,
  detail: AuditEvent['detail'] = {},
): Promise<void> {
  const { id } = await tx.auditEvent.create({
    data: {
      actorId: actor?.id,
      action,
      clusterId,
      changeId,
      detail: actor?.token ? { ...detail, viaToken: actor.token.name } : detail,
    },
    select: { id: true },
  });
  await queueDeliveries(tx, { id, action, clusterId });
}
