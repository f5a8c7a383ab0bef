'use client';

import { Eraser, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import { Button } from '../ui/button';
import { Confirm } from '../ui/confirm';
import { ErrorNotice } from '../ui/notice';

export function ForgetButton({ clusterId }: { clusterId: string }): ReactNode {
  const action = useAction(() => api('DELETE', `/clusters/${clusterId}/evidence`));
  return (
    <Confirm
      label="Forget all evidence"
      question="Forget all evidence of this cluster?"
      confirm="Forget it"
      variant="danger"
      icon={Eraser}
      action={action}
    >
      Its health becomes unknown, and the next output sets etcd’s cluster ID anew. Do this after a
      restore from a snapshot, or after adding another cluster’s output. The log and the members’
      history stay.
    </Confirm>
  );
}

/** The demo's clusters are made up, so the server stands in for the collect script. */
export function DemoRefresh(): ReactNode {
  const action = useAction(() => api('POST', '/demo/evidence'));
  return (
    <>
      <Button
        icon={RefreshCw}
        className="self-start"
        busy={action.busy}
        onClick={() => action.run()}
      >
        Refresh the demo’s evidence
      </Button>
      <ErrorNotice error={action.error} />
    </>
  );
}
