'use client';

import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { readerTimeZone } from '@/lib/client/format';
import { useAction } from '@/lib/client/hooks';
import type { ChangeDetail } from '@/lib/contract/changes';
import type { DraftInput } from '@/lib/contract/draft';
import { Button, type Variant } from '../ui/button';

interface NewChangeButtonProps {
  clusterId: string;
  label: string;
  variant?: Variant;
  /** What the change starts with. */
  draft?(): DraftInput;
  onCreated?(): void;
}

export function NewChangeButton({
  clusterId,
  label,
  variant,
  draft,
  onCreated,
}: NewChangeButtonProps): ReactNode {
  const action = useAction(
    async () => {
      const body = { window: { timeZone: readerTimeZone() }, ...draft?.() };
      const change = await api<ChangeDetail>('POST', `/clusters/${clusterId}/changes`, body);
      onCreated?.();
      return change;
    },
    ({ id }) => `/changes/${id}`,
  );
  return (
    <>
      {action.error && (
        <span role="alert" className="text-bad">
          {action.error.message}
        </span>
      )}
      <Button variant={variant} busy={action.busy} onClick={() => action.run()}>
        {label}
      </Button>
    </>
  );
}
