'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { count } from '@/lib/client/format';
import { useAction } from '@/lib/client/hooks';
import type { Page } from '@/lib/contract/common';
import type { Delivery, Webhook } from '@/lib/contract/webhooks';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/code';
import { Confirm } from '../ui/confirm';
import { Card, Disclosure, Empty } from '../ui/layout';
import { ErrorNotice } from '../ui/notice';
import { NextPage } from '../ui/table';
import { Mono } from '../ui/text';
import { Time } from '../ui/time';
import { DeliveryStatus } from './delivery-status';

const POLL_MS = 2_000;

function Row({ delivery, retry }: { delivery: Delivery; retry(): void }): ReactNode {
  const { id, event, createdAt, status, attempts, lastResult, nextAttemptAt, body } = delivery;
  return (
    <li className="flex flex-col gap-1 px-4 py-2.5">
      <div className="flex min-h-8 flex-wrap items-center gap-x-3 gap-y-1">
        <DeliveryStatus delivery={delivery} />
        <Mono>{event}</Mono>
        <Time at={createdAt} />
        {lastResult && (
          <span className="text-muted">
            {lastResult}, after {count(attempts, 'scheduled try', 'scheduled tries')}
            {nextAttemptAt && (
              <>
                . Next at <Time at={nextAttemptAt} />
              </>
            )}
          </span>
        )}
        {!lastResult && (
          <span className="text-muted">It is sent once the older ones have arrived</span>
        )}
        {status !== 'delivered' && (
          <Button className="ml-auto" onClick={retry}>
            Try now
          </Button>
        )}
      </div>
      <Disclosure summary="Body">
        <CodeBlock caption={`webhook-id: ${id}`} text={body}>
          {body}
        </CodeBlock>
      </Disclosure>
    </li>
  );
}

interface DeliveriesProps {
  webhookId: string;
  cursor?: string;
  first: Page<Delivery>;
}

export function Deliveries({ webhookId, cursor, first }: DeliveriesProps): ReactNode {
  const path = `/webhooks/${webhookId}/deliveries`;
  const { data, refetch } = useQuery({
    queryKey: [path, cursor],
    queryFn: () => api<Page<Delivery>>('GET', cursor ? `${path}?cursor=${cursor}` : path),
    initialData: first,
    refetchInterval: ({ state }) =>
      !!state.data?.items.some(({ status }) => status === 'pending') && POLL_MS,
  });
  const post = useMutation({
    mutationFn: (to: string) => api('POST', to),
    onSuccess: () => refetch(),
  });

  const test = (
    <Button icon={Send} busy={post.isPending} onClick={() => post.mutate(path)}>
      Send a test
    </Button>
  );
  return (
    <>
      <ErrorNotice error={post.error} />
      <Card title="Deliveries" aside={test} flush>
        {data.items.length === 0 && (
          <Empty icon={Send} title="Nothing has been sent yet">
            Send a test to see whether the address works.
          </Empty>
        )}
        <ul aria-label="Deliveries" className="divide-y">
          {data.items.map((delivery) => (
            <Row
              key={delivery.id}
              delivery={delivery}
              retry={() => post.mutate(`${path}/${delivery.id}/retry`)}
            />
          ))}
        </ul>
        <NextPage cursor={data.nextCursor} />
      </Card>
    </>
  );
}

export function RemoveWebhook({ webhook }: { webhook: Webhook }): ReactNode {
  const action = useAction(
    () => api('DELETE', `/webhooks/${webhook.id}`),
    () => '/webhooks',
  );
  return (
    <Confirm
      label="Remove"
      variant="danger"
      question={`Remove “${webhook.name}”?`}
      confirm="Remove the webhook"
      action={action}
    >
      Its address and signing secret are forgotten, and what is still waiting is not sent.
    </Confirm>
  );
}
