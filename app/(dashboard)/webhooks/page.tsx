import { Webhook as WebhookIcon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Card, Columns, Empty, PageHeader } from '@/components/ui/layout';
import { NextPage, Table, type Column } from '@/components/ui/table';
import { Mono } from '@/components/ui/text';
import { QueueStatus } from '@/components/webhooks/delivery-status';
import { NewWebhookForm } from '@/components/webhooks/new-webhook';
import type { Webhook } from '@/lib/contract/webhooks';
import { authorise, orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canManageWebhooks } from '@/lib/server/permissions';
import { clusterNames } from '@/lib/server/search';
import { listWebhooks } from '@/lib/server/webhooks/queries';

export const metadata = { title: 'Webhooks' };

const COLUMNS: Column<Webhook>[] = [
  {
    title: 'Name',
    cell: ({ id, name }) => (
      <Link href={`/webhooks/${id}`} prefetch={false} className="link">
        {name}
      </Link>
    ),
  },
  { title: 'Host', minor: true, cell: ({ origin }) => <Mono>{origin}</Mono> },
  { title: 'Cluster', cell: ({ cluster }) => cluster?.name ?? 'All' },
  {
    title: 'Deliveries',
    cell: (webhook) => <QueueStatus webhook={webhook} />,
  },
];

export default async function WebhooksPage(props: RouteProps): Promise<ReactNode> {
  const user = await authorise(canManageWebhooks);
  const { items, nextCursor } = await orNotFound(listWebhooks(await pageQuery(props)));
  return (
    <>
      <PageHeader title="Webhooks">
        Signed, sent in order, and tried again for about a day if the receiver is away.
      </PageHeader>
      <Columns
        side={
          <Card title="New webhook">
            <NewWebhookForm clusters={await clusterNames(user)} />
          </Card>
        }
      >
        <Card flush>
          {items.length === 0 ? (
            <Empty icon={WebhookIcon} title="No webhooks">
              Add one to tell a chat channel or a ticket system when a change is submitted, decided
              or run.
            </Empty>
          ) : (
            <Table label="Webhooks" rows={items} keyOf={({ id }) => id} columns={COLUMNS} />
          )}
          <NextPage cursor={nextCursor} />
        </Card>
      </Columns>
    </>
  );
}
