import * as z from 'zod';
import { auditEventSchema } from '@/lib/contract/accounts';
import {
  EXPORT_FORMATS,
  auditFilterSchema,
  verificationQuerySchema,
  verificationSchema,
} from '@/lib/contract/audit';
import { pageOf, pageQuerySchema } from '@/lib/contract/common';
import { verifyChain } from '../../audit/chain';
import { exportEvents } from '../../audit/export';
import { eventFilter, listAuditEvents } from '../../audit/queries';
import { canReadAudit, canVerifyAudit } from '../../permissions';
import { route } from '../route';

export const AUDIT_ROUTES = [
  route('GET', '/audit-events', {
    summary: 'List the audit trail, newest first.',
    access: canReadAudit,
    query: pageQuerySchema.extend(auditFilterSchema.shape),
    reply: pageOf(auditEventSchema),
    handle: ({ user, query }) => listAuditEvents(eventFilter(user, query), query),
  }),
  route('GET', '/audit-events/export', {
    summary: 'Download the audit trail with its hashes, oldest first.',
    access: canReadAudit,
    query: auditFilterSchema.extend({ format: z.enum(EXPORT_FORMATS).default('json') }),
    produces: ['application/json', 'text/csv'],
    handle: ({ user, query }) => exportEvents(eventFilter(user, query), query.format),
  }),
  route('GET', '/audit-events/verification', {
    summary: 'Compute every hash of the audit trail again.',
    access: canVerifyAudit,
    query: verificationQuerySchema,
    reply: verificationSchema,
    handle: ({ query }) => verifyChain(query.head),
  }),
];
