import type { ReactNode } from 'react';
import { Card, PageHeader } from '@/components/ui/layout';
import { Facts, Mono } from '@/components/ui/text';
import { Deliveries, RemoveWebhook } from '@/components/webhooks/deliveries';
import { authorise, idParam, orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canManageWebhooks } from '@/lib/server/permissions';
import { getWebhook, listDeliveries } from '@/lib/server/webhooks/queries';

export const metadata = { title: 'Webhook' };

export default async function WebhookPage(props: RouteProps<'id'>): Promise<ReactNode> {
  await authorise(canManageWebhooks);
  const webhook = await orNotFound(getWebhook(await idParam(props)));
  const query = await pageQuery(props);
  const deliveries = await orNotFound(listDeliveries(webhook.id, query));
  return (
    <>
      <PageHeader
        title={webhook.name}
        trail={[{ href: '/webhooks', label: 'Webhooks' }]}
        actions={<RemoveWebhook webhook={webhook} />}
      />
      <Card>
        <Facts
          rows={[
            ['Address', <Mono key="address">{webhook.origin}/…</Mono>],
            ['Format', webhook.format === 'slack' ? 'Slack-compatible' : 'Generic JSON'],
            ['Cluster', webhook.cluster?.name ?? 'All'],
            ['Events', webhook.events.join(', ')],
          ]}
        />
      </Card>
      <Deliveries webhookId={webhook.id} cursor={query.cursor} first={deliveries} />
    </>
  );
}
