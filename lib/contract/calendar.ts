import * as z from 'zod';
import { changeStatusSchema, windowFitSchema, windowSchema } from '@/lib/core/model';
import { instantSchema, lineSchema, personSchema } from './common';

const clusterNameSchema = z.object({ id: z.string(), name: z.string() });

export const freezeSchema = windowSchema.extend({
  id: z.string(),
  /** Null for every cluster. */
  cluster: clusterNameSchema.nullable(),
  reason: z.string(),
  by: personSchema,
});
export type Freeze = z.infer<typeof freezeSchema>;

export const newFreezeSchema = z.strictObject({
  reason: lineSchema('a reason'),
  /** Wall-clock times such as `2027-03-06T22:00`, in `timeZone`. */
  start: lineSchema('a start'),
  end: lineSchema('an end'),
  timeZone: lineSchema('a time zone'),
});
export type NewFreeze = z.infer<typeof newFreezeSchema>;

const submittedChangeSchema = z.object({
  id: z.string(),
  number: z.number(),
  title: z.string(),
  status: changeStatusSchema,
  revision: z.number(),
  cluster: clusterNameSchema,
});

export const bookingSchema = z.object({
  change: submittedChangeSchema,
  window: windowSchema,
  /** It was started by breaking the glass. `window` is then when it ran, whatever was booked. */
  breakGlass: z.boolean(),
});
export type Booking = z.infer<typeof bookingSchema>;

export const calendarQuerySchema = z.object({
  /** The default is a week ago. */
  from: z.iso.datetime({ offset: true }).optional(),
  /** The default is a year after `from`. */
  to: z.iso.datetime({ offset: true }).optional(),
  cluster: z.uuid().optional(),
});
export type CalendarQuery = z.infer<typeof calendarQuerySchema>;

export const calendarSchema = z.object({
  from: instantSchema,
  to: instantSchema,
  /** Earliest first. */
  bookings: z.array(
    bookingSchema.extend({
      /** An open change whose window meets a freeze, or another's on the same cluster. */
      clashes: z.array(z.enum(['change', 'freeze'])),
      /** The plan is out of date, whatever its status. */
      stale: z.boolean(),
    }),
  ),
  freezes: z.array(freezeSchema),
  /** There are more. Ask for a shorter time, or for one cluster. */
  truncated: z.boolean(),
});
export type Calendar = z.infer<typeof calendarSchema>;

export const windowReportSchema = z.object({
  window: windowSchema.nullable(),
  fit: windowFitSchema,
  /** The window has closed. */
  past: z.boolean(),
  freezes: z.array(freezeSchema),
  /** Open changes whose window overlaps this one, or that alter some of the same hosts. */
  meets: z.array(
    z.object({
      change: submittedChangeSchema,
      window: windowSchema.nullable(),
      sameCluster: z.boolean(),
      overlaps: z.boolean(),
      sharedHosts: z.array(z.string()),
    }),
  ),
});
export type WindowReport = z.infer<typeof windowReportSchema>;
