'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { count } from '@/lib/client/format';
import { useAction } from '@/lib/client/hooks';
import type { ClusterName } from '@/lib/contract/common';
import {
  TOKEN_SCOPES,
  type CreatedToken,
  type Token,
  type TokenScope,
} from '@/lib/contract/tokens';
import { ClusterOptions } from '../accounts/cluster-options';
import { Choices } from '../ui/choices';
import { Confirm } from '../ui/confirm';
import { SelectField, TextField } from '../ui/field';
import { Form, type FormValues } from '../ui/form';
import { ShownOnce } from '../ui/shown-once';
import { Mono } from '../ui/text';

const LIFETIMES = [1, 7, 30, 90, 365];

const SCOPE_MEANINGS: Record<TokenScope, string> = {
  read: 'See clusters and changes, as every scope can',
  inventory: 'Import and download inventories',
  evidence: 'Add evidence',
  plan: 'Write and submit changes',
  run: 'Carry out approved changes, with their inventories and evidence',
};

export function NewTokenForm({ clusters }: { clusters: ClusterName[] }): ReactNode {
  const [scopes, setScopes] = useState<TokenScope[]>(['read']);
  const [made, setMade] = useState<CreatedToken>();
  const action = useAction(async ({ name, cluster, days }: FormValues) => {
    const request = { name, scopes, clusterId: cluster || null, expiresInDays: Number(days) };
    setMade(await api<CreatedToken>('POST', '/tokens', request));
  });
  return (
    <>
      <Form key={made?.id} action={action} submit="Make token">
        <div className="grid gap-4 sm:grid-cols-[2fr_2fr_1fr]">
          <TextField label="Name" name="name" placeholder="Nightly evidence" required />
          <SelectField label="Cluster" name="cluster">
            <option value="">All that you can see</option>
            <ClusterOptions clusters={clusters} />
          </SelectField>
          <SelectField label="Expires in" name="days" defaultValue={30}>
            {LIFETIMES.map((days) => (
              <option key={days} value={days}>
                {count(days, 'day')}
              </option>
            ))}
          </SelectField>
        </div>
        <Choices
          legend="Scopes"
          options={TOKEN_SCOPES}
          labelOf={(scope) => (
            <>
              <Mono>{scope}</Mono>: <span className="text-muted">{SCOPE_MEANINGS[scope]}</span>
            </>
          )}
          chosen={scopes}
          onChosen={setScopes}
        />
        <p className="text-muted text-xs">
          A token can do no more than your role allows. It can never approve a change or make a
          token.
        </p>
      </Form>
      {made && (
        <ShownOnce
          title={`Made the token “${made.name}”`}
          caption="QUORATE_TOKEN"
          secret={made.token}
        />
      )}
    </>
  );
}

export function RevokeButton({ token }: { token: Token }): ReactNode {
  const action = useAction(() => api('DELETE', `/tokens/${token.id}`));
  return (
    <Confirm
      label="Revoke"
      variant="danger"
      question={`Revoke “${token.name}”?`}
      confirm="Revoke the token"
      action={action}
    >
      Whatever uses it is refused from now on, a runner in the middle of a change too.
    </Confirm>
  );
}
