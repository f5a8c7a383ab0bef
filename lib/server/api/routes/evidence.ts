import * as z from 'zod';
import { okSchema, pageOf, pageQuerySchema } from '@/lib/contract/common';
import {
  addedEvidenceSchema,
  evidenceEntrySchema,
  evidenceQuerySchema,
  memberEventSchema,
  driftFixRequestSchema,
} from '@/lib/contract/evidence';
import { refreshDemoEvidence } from '../../demo/evidence';
import { forgetEvidence } from '../../evidence/commands';
import { listMemberEvents } from '../../evidence/members';
import { draftFix } from '../../evidence/fix';
import { addPostedEvidence } from '../../evidence/posted';
import { getCollectScript, listEvidence } from '../../evidence/queries';
import { canAddEvidence, canAuthor, canManageClusters, canView } from '../../permissions';
import { idempotencyKey } from '../request';
import { route } from '../route';

export const EVIDENCE_ROUTES = [
  route('POST', '/clusters/{id}/evidence', {
    summary:
      'Add the output of the collect script, etcdctl or kubectl: as plain text of any size, or as JSON {"text": …}.',
    access: canAddEvidence,
    query: evidenceQuerySchema,
    consumes: ['text/plain', 'application/json'],
    reply: addedEvidenceSchema,
    status: 201,
    handle: ({ user, params, request, query }) =>
      addPostedEvidence(user, params.id, request, query),
  }),
  route('GET', '/clusters/{id}/evidence', {
    summary: 'List what evidence was added, newest first. The report shows what it says.',
    access: canView,
    query: pageQuerySchema,
    reply: pageOf(evidenceEntrySchema),
    handle: ({ params, query }) => listEvidence(params.id, query),
  }),
  route('DELETE', '/clusters/{id}/evidence', {
    summary: "Forget all evidence and etcd's cluster ID, as after a restore from a snapshot.",
    access: canManageClusters,
    reply: okSchema,
    async handle({ user, params }) {
      await forgetEvidence(user, params.id);
      return { ok: true as const };
    },
  }),
  route('GET', '/clusters/{id}/collect-script', {
    summary: "A read-only shell script that gathers this cluster's evidence.",
    access: canView,
    produces: ['text/x-shellscript'],
    handle: async ({ params }) => ({
      name: 'collect.sh',
      type: 'text/x-shellscript',
      content: await getCollectScript(params.id),
    }),
  }),
  route('GET', '/clusters/{id}/etcd-events', {
    summary: 'When each etcd member was seen to join, fail, recover and leave, newest first.',
    access: canView,
    query: pageQuerySchema,
    reply: pageOf(memberEventSchema),
    handle: ({ params, query }) => listMemberEvents(params.id, query),
  }),
  route('POST', '/clusters/{id}/fixes', {
    summary: 'Draft the change that the report offers for a drift or a dead member.',
    access: canAuthor,
    body: driftFixRequestSchema,
    reply: z.object({ id: z.string() }),
    status: 201,
    handle: async ({ user, params, body, request }) => ({
      id: await draftFix(user, params.id, body, idempotencyKey(request)),
    }),
  }),
  route('POST', '/demo/evidence', {
    summary: "Make the demo's evidence up anew. Only in the demo.",
    access: canAddEvidence,
    reply: okSchema,
    async handle({ user }) {
      await refreshDemoEvidence(user);
      return { ok: true as const };
    },
  }),
];
