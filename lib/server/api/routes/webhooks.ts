import { okSchema, pageOf, pageQuerySchema } from '@/lib/contract/common';
import {
  createdWebhookSchema,
  deliverySchema,
  newWebhookSchema,
  webhookSchema,
} from '@/lib/contract/webhooks';
import { canManageWebhooks } from '../../permissions';
import { createWebhook, removeWebhook, retryDelivery, testWebhook } from '../../webhooks/commands';
import { getWebhook, listDeliveries, listWebhooks } from '../../webhooks/queries';
import { route } from '../route';

export const WEBHOOK_ROUTES = [
  route('GET', '/webhooks', {
    summary: 'List webhooks, newest first.',
    access: canManageWebhooks,
    query: pageQuerySchema,
    reply: pageOf(webhookSchema),
    handle: ({ query }) => listWebhooks(query),
  }),
  route('POST', '/webhooks', {
    summary: 'Add a webhook. This reply is the only one that holds its signing secret.',
    access: canManageWebhooks,
    body: newWebhookSchema,
    reply: createdWebhookSchema,
    status: 201,
    handle: ({ user, body }) => createWebhook(user, body),
  }),
  route('GET', '/webhooks/{id}', {
    summary: 'A webhook, and its latest delivery.',
    access: canManageWebhooks,
    reply: webhookSchema,
    handle: ({ params }) => getWebhook(params.id),
  }),
  route('DELETE', '/webhooks/{id}', {
    summary: 'Remove a webhook. What is waiting for it is not sent.',
    access: canManageWebhooks,
    reply: okSchema,
    async handle({ user, params }) {
      await removeWebhook(user, params.id);
      return { ok: true as const };
    },
  }),
  route('GET', '/webhooks/{id}/deliveries', {
    summary: "A webhook's deliveries, newest first.",
    access: canManageWebhooks,
    query: pageQuerySchema,
    reply: pageOf(deliverySchema),
    handle: ({ params, query }) => listDeliveries(params.id, query),
  }),
  route('POST', '/webhooks/{id}/deliveries', {
    summary: 'Send a test delivery.',
    access: canManageWebhooks,
    reply: deliverySchema,
    status: 201,
    handle: ({ user, params }) => testWebhook(user, params.id),
  }),
  route('POST', '/webhooks/{id}/deliveries/{delivery}/retry', {
    summary: 'Try a delivery again now.',
    access: canManageWebhooks,
    reply: deliverySchema,
    handle: ({ user, params }) => retryDelivery(user, params.id, params.delivery),
  }),
];
