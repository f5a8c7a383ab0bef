import * as z from 'zod';
import { clusterNameSchema, idSchema, instantSchema, lineSchema } from './common';

export const WEBHOOK_EVENTS = [
  'change.submitted',
  'change.approved',
  'change.sent-back',
  'change.break-glass',
  'run.started',
  'run.failed',
  'run.closed',
  'run.abandoned',
  'change.done',
] as const;
export const webhookEventSchema = z.enum(WEBHOOK_EVENTS);
export type WebhookEvent = z.infer<typeof webhookEventSchema>;

export const webhookFormatSchema = z.enum(['generic', 'slack']);
export type WebhookFormat = z.infer<typeof webhookFormatSchema>;

const addressSchema = z
  .string()
  .trim()
  .max(2000)
  .refine(
    (text) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text),
    'an address starts with https:// or http:// and has no spaces',
  )
  .refine(
    (text) => !/^[^/]*\/\/[^/?#]*@/.test(text),
    'an address cannot hold a user name or password; check the signature instead',
  );

export const newWebhookSchema = z.strictObject({
  name: lineSchema('a name', 100),
  url: addressSchema,
  format: webhookFormatSchema.default('generic'),
  events: z
    .array(webhookEventSchema)
    .min(1, 'a webhook needs at least one event')
    .default([...WEBHOOK_EVENTS]),
  /** Null for every cluster. */
  clusterId: idSchema.nullable().default(null),
});
export type NewWebhook = z.infer<typeof newWebhookSchema>;

export const deliverySchema = z.object({
  id: z.string(),
  event: z.string(),
  status: z.enum(['pending', 'delivered', 'failed']),
  /** The scheduled tries so far. */
  attempts: z.number(),
  createdAt: instantSchema,
  lastAttemptAt: instantSchema.nullable(),
  lastResult: z.string().nullable(),
  nextAttemptAt: instantSchema.nullable(),
  body: z.string(),
});
export type Delivery = z.infer<typeof deliverySchema>;

export const webhookSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** The rest of the address is never shown again, as it is often a secret. */
  origin: z.string(),
  format: webhookFormatSchema,
  events: z.array(webhookEventSchema),
  cluster: clusterNameSchema.nullable(),
  lastDelivery: deliverySchema.nullable(),
  /** How many deliveries are still to arrive. They go out oldest first. */
  waiting: z.number(),
});
export type Webhook = z.infer<typeof webhookSchema>;

/** `secret` signs the deliveries, and is shown this once. */
export const createdWebhookSchema = webhookSchema.extend({ secret: z.string() });
export type CreatedWebhook = z.infer<typeof createdWebhookSchema>;
