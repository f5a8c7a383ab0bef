import * as z from 'zod';
import { changeDetailSchema } from '@/lib/contract/changes';
import { okSchema, pageOf, pageQuerySchema } from '@/lib/contract/common';
import { policySaveSchema, savedPolicySchema } from '@/lib/contract/policy';
import {
  breakGlassReviewSchema,
  commentSchema,
  inboxItemSchema,
  newCommentSchema,
  revisionBodySchema,
  revisionComparisonSchema,
} from '@/lib/contract/review';
import { standingAcknowledgementSchema } from '@/lib/contract/standing';
import { briefSchema } from '@/lib/core/model';
import { getBrief } from '../../changes/plans';
import { getChange } from '../../changes/queries';
import { loadChange } from '../../changes/store';
import { replanChange } from '../../changes/submit';
import { canAuthor, canComment, canReview, canSetPolicy, canView } from '../../permissions';
import { reviewBreakGlass } from '../../review/break-glass';
import { addComment, listComments } from '../../review/comments';
import { compareRevisions } from '../../review/comparison';
import { listInbox } from '../../review/inbox';
import { getPolicy } from '../../review/policy';
import { markRead } from '../../review/reads';
import { setPolicy } from '../../review/set-policy';
import { listStanding, withdrawStanding } from '../../review/standing-acknowledgements';
import { route } from '../route';
import { CALENDAR_ROUTES } from './calendar';

const READING_ROUTES = [
  route('GET', '/inbox', {
    summary: 'The changes that wait for the caller, newest first.',
    access: canView,
    query: pageQuerySchema,
    reply: pageOf(inboxItemSchema),
    handle: ({ user, query }) => listInbox(user, query),
  }),
  route('GET', '/changes/{id}/revisions/{revision}/brief', {
    summary: 'The worst moment for quorum, the hosts touched, and what is unknown.',
    access: canView,
    reply: briefSchema,
    handle: ({ params }) => getBrief(params.id, params.revision),
  }),
  route('GET', '/changes/{id}/revisions/{revision}/comparison', {
    summary: 'What changed since a revision; by default, since the one that the caller last read.',
    access: canView,
    query: z.object({ since: z.coerce.number().int().min(1).optional() }),
    reply: revisionComparisonSchema,
    handle: ({ user, params, query }) =>
      compareRevisions(user, params.id, params.revision, query.since),
  }),
  route('POST', '/changes/{id}/reads', {
    whenArchived: true,
    summary: 'Note that the caller has read a revision.',
    access: canView,
    body: revisionBodySchema,
    reply: okSchema,
    async handle({ user, params, body }) {
      // What a program fetches, its owner has not read.
      if (!user.token) await markRead(user, params.id, body.revision);
      return { ok: true as const };
    },
  }),
  route('GET', '/changes/{id}/comments', {
    summary: 'The comments on every revision, newest first.',
    access: canView,
    query: pageQuerySchema,
    reply: pageOf(commentSchema),
    handle: async ({ params, query }) => listComments((await loadChange(params.id)).id, query),
  }),
];

export const REVIEW_ROUTES = [
  ...READING_ROUTES,
  route('POST', '/changes/{id}/comments', {
    summary: 'Comment on a revision, or on one of its steps.',
    access: canComment,
    body: newCommentSchema,
    reply: commentSchema,
    status: 201,
    handle: ({ user, params, body }) => addComment(user, params.id, body),
  }),
  route('POST', '/changes/{id}/replan', {
    summary: 'Plan the change against the cluster as it is now, and submit that as a new revision.',
    access: canAuthor,
    body: revisionBodySchema,
    reply: changeDetailSchema,
    async handle({ user, params, body }) {
      await replanChange(user, params.id, body.revision);
      return getChange(user, params.id);
    },
  }),
  route('POST', '/changes/{id}/break-glass-review', {
    summary: 'Give the review that is owed after break-glass.',
    access: canReview,
    body: breakGlassReviewSchema,
    reply: changeDetailSchema,
    async handle({ user, params, body }) {
      await reviewBreakGlass(user, params.id, body);
      return getChange(user, params.id);
    },
  }),
  route('GET', '/clusters/{id}/policy', {
    summary: 'What the cluster asks of its changes.',
    access: canView,
    reply: savedPolicySchema,
    handle: ({ params }) => getPolicy(params.id),
  }),
  route('PUT', '/clusters/{id}/policy', {
    summary: 'Replace the policy. The approvals of waiting changes are counted again.',
    access: canSetPolicy,
    body: policySaveSchema,
    reply: savedPolicySchema,
    handle: ({ user, params, body }) => setPolicy(user, params.id, body),
  }),
  route('GET', '/clusters/{id}/acknowledgements', {
    summary: 'The findings that are acknowledged for every plan, until their files change.',
    access: canView,
    reply: z.object({ items: z.array(standingAcknowledgementSchema) }),
    handle: async ({ params }) => ({ items: await listStanding(params.id) }),
  }),
  route('DELETE', '/clusters/{id}/acknowledgements/{acknowledgement}', {
    summary: 'Withdraw one, so that the next approval needs a reason again.',
    access: canReview,
    reply: okSchema,
    async handle({ user, params }) {
      await withdrawStanding(user, params.id, params.acknowledgement);
      return { ok: true as const };
    },
  }),
  ...CALENDAR_ROUTES,
];
