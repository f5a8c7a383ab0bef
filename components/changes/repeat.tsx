'use client';

import { Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import { Button } from '../ui/button';
import { ErrorNotice } from '../ui/notice';

export function RepeatButton({ changeId }: { changeId: string }): ReactNode {
  const action = useAction(
    () => api<{ id: string }>('POST', `/changes/${changeId}/repeat`),
    ({ id }) => `/changes/${id}`,
  );
  return (
    <>
      <Button icon={Repeat} busy={action.busy} onClick={() => action.run()}>
        Repeat as a new draft
      </Button>
      <ErrorNotice error={action.error} />
    </>
  );
}
