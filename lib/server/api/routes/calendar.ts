import {
  calendarQuerySchema,
  calendarSchema,
  freezeSchema,
  newFreezeSchema,
  windowReportSchema,
} from '@/lib/contract/calendar';
import { okSchema, pageOf, pageQuerySchema } from '@/lib/contract/common';
import { getCalendar } from '../../calendar/calendar';
import { createFreeze, liftFreeze, listFreezes } from '../../calendar/freezes';
import { calendarFile, changeCalendarFile } from '../../calendar/icalendar';
import { windowReport } from '../../calendar/window-report';
import { loadPlan } from '../../changes/plans';
import { loadChange } from '../../changes/store';
import { loadCluster } from '../../clusters/inventories';
import { canSetFleetPolicy, canSetPolicy, canView } from '../../permissions';
import { publicUrl } from '../../settings';
import { route } from '../route';

function originOf({ url, headers }: Request): string {
  const host = headers.get('host');
  return publicUrl()?.origin ?? (host ? `http://${host}` : new URL(url).origin);
}

const FREEZE_ROUTES = [
  route('GET', '/freezes', {
    summary: 'The freezes that are in force or still to come.',
    access: canView,
    query: pageQuerySchema,
    reply: pageOf(freezeSchema),
    handle: ({ user, query }) => listFreezes(user, query),
  }),
  route('POST', '/freezes', {
    summary: 'Freeze every cluster for a time.',
    access: canSetFleetPolicy,
    body: newFreezeSchema,
    reply: freezeSchema,
    status: 201,
    handle: ({ user, body }) => createFreeze(user, body),
  }),
  route('DELETE', '/freezes/{freeze}', {
    summary: 'Lift a freeze of every cluster.',
    access: canSetFleetPolicy,
    reply: okSchema,
    async handle({ user, params }) {
      await liftFreeze(user, params.freeze);
      return { ok: true as const };
    },
  }),
  route('GET', '/clusters/{id}/freezes', {
    summary: 'The freezes that cover a cluster, now or later.',
    access: canView,
    query: pageQuerySchema,
    reply: pageOf(freezeSchema),
    handle: async ({ user, params, query }) =>
      listFreezes(user, query, (await loadCluster(params.id)).id),
  }),
  route('POST', '/clusters/{id}/freezes', {
    summary: 'Freeze one cluster for a time.',
    access: canSetPolicy,
    body: newFreezeSchema,
    reply: freezeSchema,
    status: 201,
    handle: ({ user, params, body }) => createFreeze(user, body, params.id),
  }),
  route('DELETE', '/clusters/{id}/freezes/{freeze}', {
    summary: 'Lift a freeze of one cluster.',
    access: canSetPolicy,
    reply: okSchema,
    async handle({ user, params }) {
      await liftFreeze(user, params.freeze, params.id);
      return { ok: true as const };
    },
  }),
];

export const CALENDAR_ROUTES = [
  route('GET', '/calendar', {
    summary: 'The windows of submitted changes, and the freezes, across clusters.',
    access: canView,
    query: calendarQuerySchema,
    reply: calendarSchema,
    handle: ({ user, query }) => getCalendar(user, query),
  }),
  route('GET', '/calendar.ics', {
    summary: 'The same as an iCalendar file, with what was cancelled or lifted.',
    access: canView,
    query: calendarQuerySchema,
    produces: ['text/calendar'],
    handle: ({ user, query, request }) => calendarFile(user, query, originOf(request)),
  }),
  route('GET', '/changes/{id}/calendar.ics', {
    summary: "The newest revision's window as an iCalendar file.",
    access: canView,
    produces: ['text/calendar'],
    handle: ({ params, request }) => changeCalendarFile(params.id, originOf(request)),
  }),
  route('GET', '/changes/{id}/revisions/{revision}/window', {
    summary: 'Whether a revision or the `draft` fits its window, and what it meets.',
    access: canView,
    reply: windowReportSchema,
    async handle({ user, params }) {
      const row = await loadChange(params.id);
      return windowReport(row, (await loadPlan(row, params.revision)).plan, user);
    },
  }),
  ...FREEZE_ROUTES,
];
