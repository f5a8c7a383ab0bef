'use client';

import { useMutation } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { count } from '@/lib/client/format';
import type { Verification } from '@/lib/contract/audit';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/code';
import { TextField } from '../ui/field';
import { ErrorNotice, Notice } from '../ui/notice';

function Outcome({ valid, events, head, fault }: Verification): ReactNode {
  if (!valid) {
    return (
      <Notice tone="bad" role="alert" title="The chain is broken">
        <p>{fault}</p>
      </Notice>
    );
  }
  return (
    <Notice tone="good" role="status" title={`The chain holds, over ${count(events, 'event')}`}>
      <p>
        Keep this head outside Quorate. Only with it can a later check show that nothing up to here
        was cut off or rewritten.
      </p>
      <CodeBlock caption="Head" text={head ?? ''} />
    </Notice>
  );
}

export function VerifyChain(): ReactNode {
  const [head, setHead] = useState('');
  const check = useMutation({
    mutationFn: () =>
      api<Verification>(
        'GET',
        `/audit-events/verification?${new URLSearchParams(head ? { head } : {})}`,
      ),
  });
  return (
    <>
      <form
        className="flex flex-wrap items-end gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          check.mutate();
        }}
      >
        <TextField
          label="Head from an earlier check (optional)"
          mono
          className="max-w-xl flex-1 basis-64"
          value={head}
          onValue={setHead}
        />
        <Button type="submit" icon={ShieldCheck} busy={check.isPending}>
          Verify the chain
        </Button>
      </form>
      <ErrorNotice error={check.error} />
      {check.data && <Outcome {...check.data} />}
    </>
  );
}
