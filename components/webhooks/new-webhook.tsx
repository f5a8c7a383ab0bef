'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import type { ClusterName } from '@/lib/contract/common';
import { WEBHOOK_EVENTS, type CreatedWebhook, type WebhookEvent } from '@/lib/contract/webhooks';
import { ClusterOptions } from '../accounts/cluster-options';
import { Choices } from '../ui/choices';
import { SelectField, TextField } from '../ui/field';
import { Form, type FormValues } from '../ui/form';
import { ShownOnce } from '../ui/shown-once';
import { Mono } from '../ui/text';

export function NewWebhookForm({ clusters }: { clusters: ClusterName[] }): ReactNode {
  const [events, setEvents] = useState<WebhookEvent[]>([...WEBHOOK_EVENTS]);
  const [made, setMade] = useState<CreatedWebhook>();
  const action = useAction(async ({ cluster, ...values }: FormValues) => {
    const request = { ...values, events, clusterId: cluster || null };
    setMade(await api<CreatedWebhook>('POST', '/webhooks', request));
  });
  return (
    <>
      <Form key={made?.id} action={action} submit="Add webhook" success="Added.">
        <TextField label="Name" name="name" required />
        <TextField
          label="Address"
          name="url"
          mono
          required
          placeholder="https://hooks.example.com/…"
          hint="It is stored encrypted, and only its host is shown again."
        />
        <div className="grid grid-cols-2 gap-4">
          <SelectField label="Format" name="format">
            <option value="generic">Generic JSON</option>
            <option value="slack">Slack-compatible</option>
          </SelectField>
          <SelectField label="Cluster" name="cluster">
            <option value="">All</option>
            <ClusterOptions clusters={clusters} />
          </SelectField>
        </div>
        <Choices
          legend="Events"
          options={WEBHOOK_EVENTS}
          labelOf={(event) => <Mono>{event}</Mono>}
          chosen={events}
          onChosen={setEvents}
        />
      </Form>
      {made && (
        <ShownOnce
          title={`The signing secret of “${made.name}”`}
          caption="Signing secret"
          secret={made.secret}
        >
          With it, the receiver can check that a delivery came from here.
        </ShownOnce>
      )}
    </>
  );
}
