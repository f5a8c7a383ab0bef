import * as z from 'zod';
import { auditEventSchema } from '@/lib/contract/accounts';
import {
  RUNBOOK_FORMATS,
  changeDetailSchema,
  changeQuerySchema,
  changeSummarySchema,
  draftCheckSchema,
  newDecisionSchema,
  submissionSchema,
} from '@/lib/contract/changes';
import { pageOf, pageQuerySchema } from '@/lib/contract/common';
import { draftSaveSchema, draftSchema, savedDraftSchema } from '@/lib/contract/draft';
import {
  procedureChangeSchema,
  procedureCheckSchema,
  procedureSchema,
} from '@/lib/contract/procedure';
import { planSchema } from '@/lib/core/model';
import { asStored } from '@/lib/core/plan';
import { listAuditEvents } from '../../audit';
import { decide } from '../../changes/decide';
import { downloadStepInventory, getPlan } from '../../changes/plans';
import { getChange, listChanges } from '../../changes/queries';
import { getRunbook } from '../../changes/runbook';
import { loadChange } from '../../changes/store';
import { submitChange } from '../../changes/submit';
import { cancelChange, completeChange, reopenChange } from '../../changes/transitions';
import { checkDraft } from '../../drafts/planning';
import { changeFromPasted, checkPasted } from '../../drafts/procedure';
import { createChange, getDraft, repeatChange, saveDraft } from '../../drafts/saving';
import { canAuthor, canDownloadInventory, canReview, canView } from '../../permissions';
import { idempotencyKey } from '../request';
import { route } from '../route';

const DRAFT_ROUTES = [
  route('POST', '/clusters/{id}/changes', {
    summary: 'Start a change. The body is its draft, in which every field is optional.',
    access: canAuthor,
    body: draftSchema,
    reply: changeDetailSchema,
    status: 201,
    handle: async ({ user, params, body, request }) =>
      getChange(user, await createChange(user, params.id, body, idempotencyKey(request))),
  }),
  route('POST', '/changes/{id}/repeat', {
    summary: 'Start a draft that asks for the same as a change that has ended.',
    access: canAuthor,
    reply: changeDetailSchema,
    status: 201,
    handle: async ({ user, params, request }) =>
      getChange(user, await repeatChange(user, params.id, idempotencyKey(request))),
  }),
  route('GET', '/changes/{id}/draft', {
    summary: 'The draft as typed, with a token in place of each secret.',
    access: canAuthor,
    reply: savedDraftSchema,
    handle: ({ user, params }) => getDraft(user, params.id),
  }),
  route('PUT', '/changes/{id}/draft', {
    summary: 'Save the draft, complete or not.',
    access: canAuthor,
    body: draftSaveSchema,
    reply: z.object({ version: z.number() }),
    handle: ({ user, params, body }) => saveDraft(user, params.id, body),
  }),
  route('GET', '/changes/{id}/draft/check', {
    summary: 'Plan and check the saved draft against the cluster as it is now.',
    access: canView,
    reply: draftCheckSchema,
    handle: ({ params }) => checkDraft(params.id),
  }),
];

const PROCEDURE_ROUTES = [
  route('POST', '/clusters/{id}/procedure-checks', {
    summary: 'Check pasted commands, with the inventory edits between them. Nothing is stored.',
    access: canAuthor,
    body: procedureSchema,
    reply: procedureCheckSchema,
    handle: ({ params, body }) => checkPasted(params.id, body),
  }),
  route('POST', '/clusters/{id}/procedure-changes', {
    summary: 'Start a change from a pasted procedure, or from the plan for the same end state.',
    access: canAuthor,
    body: procedureChangeSchema,
    reply: changeDetailSchema,
    status: 201,
    handle: async ({ user, params, body, request }) =>
      getChange(user, await changeFromPasted(user, params.id, body, idempotencyKey(request))),
  }),
];

const TRANSITION_ROUTES = [
  route('POST', '/changes/{id}/submit', {
    summary: 'Submit the draft for review, as a new immutable revision.',
    access: canAuthor,
    body: submissionSchema,
    reply: changeDetailSchema,
    async handle({ user, params, body }) {
      await submitChange(user, params.id, body);
      return getChange(user, params.id);
    },
  }),
  route('POST', '/changes/{id}/decisions', {
    summary: 'Approve the plan with this digest, or request changes.',
    access: canReview,
    body: newDecisionSchema,
    reply: changeDetailSchema,
    async handle({ user, params, body }) {
      await decide(user, params.id, body);
      return getChange(user, params.id);
    },
  }),
  route('POST', '/changes/{id}/reopen', {
    summary: 'Make a submitted change a draft again. Any approval lapses.',
    access: canAuthor,
    reply: changeDetailSchema,
    async handle({ user, params }) {
      await reopenChange(user, params.id);
      return getChange(user, params.id);
    },
  }),
  route('POST', '/changes/{id}/cancel', {
    summary: 'Close the change without carrying it out.',
    access: canAuthor,
    reply: changeDetailSchema,
    async handle({ user, params }) {
      await cancelChange(user, params.id);
      return getChange(user, params.id);
    },
  }),
  route('POST', '/changes/{id}/done', {
    summary:
      'Record that the approved plan was carried out, and move the cluster to its end state.',
    access: canAuthor,
    body: z.strictObject({ digest: z.string() }),
    reply: changeDetailSchema,
    async handle({ user, params, body }) {
      await completeChange(user, params.id, body.digest);
      return getChange(user, params.id);
    },
  }),
];

export const CHANGE_ROUTES = [
  route('GET', '/changes', {
    summary: 'List changes, newest first.',
    access: canView,
    query: changeQuerySchema,
    reply: pageOf(changeSummarySchema),
    handle: ({ user, query }) => listChanges(query, user),
  }),
  route('GET', '/changes/{id}', {
    summary: 'A change, its revisions and decisions, and what the caller may do next.',
    access: canView,
    reply: changeDetailSchema,
    handle: ({ user, params }) => getChange(user, params.id),
  }),
  route('GET', '/changes/{id}/events', {
    summary: "A change's audit events, newest first.",
    access: canView,
    query: pageQuerySchema,
    reply: pageOf(auditEventSchema),
    handle: async ({ params, query }) =>
      listAuditEvents({ changeId: (await loadChange(params.id)).id }, query),
  }),
  ...DRAFT_ROUTES,
  ...PROCEDURE_ROUTES,
  ...TRANSITION_ROUTES,
  route('GET', '/changes/{id}/revisions/{revision}/plan', {
    summary: 'The plan of a revision, which is a number or `draft`.',
    access: canView,
    reply: planSchema,
    handle: async ({ params }) => asStored(await getPlan(params.id, params.revision)),
  }),
  route('GET', '/changes/{id}/revisions/{revision}/runbook', {
    summary: 'The runbook to print or download; `json` is the canonical plan file.',
    access: canView,
    query: z.object({ format: z.enum(RUNBOOK_FORMATS).default('print') }),
    produces: ['text/html', 'text/markdown', 'application/json'],
    handle: ({ params, query }) => getRunbook(params.id, params.revision, query.format),
  }),
  route('GET', '/changes/{id}/revisions/{revision}/inventory', {
    summary: 'The inventory after a step (by default the last), with its secrets. Audited.',
    access: canDownloadInventory,
    query: z.object({ step: z.string().optional() }),
    produces: ['application/zip'],
    handle: ({ user, params, query }) =>
      downloadStepInventory(user, params.id, params.revision, query.step),
  }),
];
