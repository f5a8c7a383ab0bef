import * as z from 'zod';
import {
  RECORD_FORMATS,
  afterQuerySchema,
  blockPasteSchema,
  blockReceiptSchema,
  eventBatchSchema,
  journalReceiptSchema,
  journalUploadSchema,
  leaseReleaseSchema,
  leaseRequestSchema,
  logQuerySchema,
  runAbandonSchema,
  runCloseSchema,
  runDraftSchema,
  runFeedSchema,
  runLogSchema,
  runPageSchema,
  runStartSchema,
} from '@/lib/contract/runs';
import { canAuthor, canRun, canView } from '../../permissions';
import { pasteBlock } from '../../runs/check-block';
import { draftNext } from '../../runs/drafts';
import { abandonRun, closeRun, stopRun } from '../../runs/ending';
import { addEvents, getFeed } from '../../runs/events';
import { uploadJournal } from '../../runs/journal';
import { releaseLease, takeLease } from '../../runs/lease';
import { getLog, getOutput } from '../../runs/output';
import { getRecord } from '../../runs/record';
import { startRun } from '../../runs/start';
import { getRunPage } from '../../runs/view';
import { route } from '../route';

const READING_ROUTES = [
  route('GET', '/changes/{id}/run', {
    summary: 'Where the run stands and what is next, or what stops it from starting.',
    access: canView,
    reply: runPageSchema,
    handle: ({ user, params }) => getRunPage(user, params.id),
  }),
  route('GET', '/changes/{id}/run/events', {
    summary: 'The run’s events after a sequence number, without logs.',
    access: canView,
    query: afterQuerySchema,
    reply: runFeedSchema,
    handle: ({ params, query }) => getFeed(params.id, query.after),
  }),
  route('GET', '/changes/{id}/run/events/{sequence}/output', {
    summary: 'The masked output that a step finished with.',
    access: canView,
    reply: z.object({ text: z.string() }),
    handle: ({ params }) => getOutput(params.id, params.sequence),
  }),
  route('GET', '/changes/{id}/run/log', {
    summary: 'Up to 100 chunks of the runner’s masked log.',
    access: canView,
    query: logQuerySchema,
    reply: runLogSchema,
    handle: ({ params, query }) => getLog(params.id, query),
  }),
  route('GET', '/changes/{id}/run/record', {
    summary: 'The as-run record, to print or download.',
    access: canView,
    query: z.object({ format: z.enum(RECORD_FORMATS).default('print') }),
    produces: ['text/html', 'text/markdown'],
    handle: ({ params, query }) => getRecord(params.id, query.format),
  }),
];

const RUNNER_ROUTES = [
  route('PUT', '/changes/{id}/run/lease', {
    summary: 'Take the run for one runner, or renew its lease.',
    access: canRun,
    body: leaseRequestSchema,
    reply: runFeedSchema,
    handle: ({ user, params, body }) => takeLease(user, params.id, body),
  }),
  route('POST', '/changes/{id}/run/lease/release', {
    summary: 'Give the lease up, or take the run over from a runner that has gone silent.',
    access: canRun,
    body: leaseReleaseSchema,
    reply: runFeedSchema,
    handle: ({ user, params, body }) => releaseLease(user, params.id, body),
  }),
  route('POST', '/changes/{id}/run/journal', {
    summary:
      'Add a journal’s events. It starts a run that began offline, and closes a complete one.',
    access: canRun,
    body: journalUploadSchema,
    textField: 'text',
    large: true,
    reply: journalReceiptSchema,
    handle: ({ user, params, body }) => uploadJournal(user, params.id, body),
  }),
];

export const RUN_ROUTES = [
  route('POST', '/changes/{id}/run', {
    summary: 'Pass the start gate and start the run.',
    access: canRun,
    body: runStartSchema,
    reply: runPageSchema,
    status: 201,
    async handle({ user, params, body }) {
      await startRun(user, params.id, body);
      return getRunPage(user, params.id);
    },
  }),
  route('POST', '/changes/{id}/run/events', {
    summary: 'Report events. The server judges their output, and stores each id once.',
    access: canRun,
    body: eventBatchSchema,
    reply: runFeedSchema,
    handle: ({ user, params, body }) => addEvents(user, params.id, body),
  }),
  route('POST', '/changes/{id}/run/checks', {
    summary: 'Give the output of the next block of checks. Each is judged by its own part.',
    access: canRun,
    body: blockPasteSchema,
    textField: 'output',
    reply: blockReceiptSchema,
    handle: ({ user, params, body }) => pasteBlock(user, params.id, body.output),
  }),
  route('POST', '/changes/{id}/run/close', {
    summary: 'Close a run whose post-checks have passed, and store its inventory.',
    access: canRun,
    body: runCloseSchema,
    reply: runPageSchema,
    async handle({ user, params, body }) {
      await closeRun(user, params.id, body);
      return getRunPage(user, params.id);
    },
  }),
  route('POST', '/changes/{id}/run/stop', {
    summary: 'End the run between two waves, and free the cluster. A follow-up takes the rest.',
    access: canRun,
    body: runCloseSchema,
    reply: runPageSchema,
    async handle({ user, params, body }) {
      await stopRun(user, params.id, body);
      return getRunPage(user, params.id);
    },
  }),
  route('POST', '/changes/{id}/run/abandon', {
    summary: 'End the run where it is, and store the inventory that says what happened.',
    access: canRun,
    body: runAbandonSchema,
    reply: runPageSchema,
    async handle({ user, params, body }) {
      await abandonRun(user, params.id, body);
      return getRunPage(user, params.id);
    },
  }),
  route('POST', '/changes/{id}/run/drafts', {
    summary: 'Draft a follow-up or a backout from the state in which the run ended.',
    access: canAuthor,
    body: runDraftSchema,
    reply: z.object({ id: z.string() }),
    status: 201,
    handle: async ({ user, params, body }) => ({ id: await draftNext(user, params.id, body.kind) }),
  }),
  ...READING_ROUTES,
  ...RUNNER_ROUTES,
];
