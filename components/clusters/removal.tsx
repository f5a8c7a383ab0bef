'use client';

import { Archive } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import type { Cluster } from '@/lib/contract/clusters';
import { Button } from '../ui/button';
import { Confirm } from '../ui/confirm';
import { Card } from '../ui/layout';
import { ErrorNotice, Notice } from '../ui/notice';
import { Time } from '../ui/time';

const ARCHIVED =
  'It has history, so it is archived: its changes, runs and inventories can still be read, and it can be restored. Its open changes are cancelled, and its freezes lifted.';
const ERASED =
  'It has no history, so its inventory is erased for good. The audit trail keeps its events.';

export function RemoveCluster({
  cluster: { id, name },
  hasHistory,
}: {
  cluster: Cluster;
  hasHistory: boolean;
}): ReactNode {
  const action = useAction(
    () => api('DELETE', `/clusters/${id}`),
    () => '/clusters',
  );
  return (
    <Card title="Remove from the fleet">
      <p className="text-muted">Nothing happens to its machines.</p>
      <div>
        <Confirm
          label="Remove cluster"
          variant="danger"
          question={`Remove ${name}?`}
          confirm={hasHistory ? 'Archive it' : 'Erase it'}
          action={action}
        >
          {hasHistory ? ARCHIVED : ERASED}
        </Confirm>
      </div>
    </Card>
  );
}

interface ArchivedProps {
  clusterId: string;
  archivedAt: string;
  mayRestore: boolean;
}

export function ArchivedNotice({ clusterId, archivedAt, mayRestore }: ArchivedProps): ReactNode {
  const restore = useAction(() => api('POST', `/clusters/${clusterId}/restore`));
  return (
    <Notice tone="neutral" icon={Archive} title="Archived">
      <p>
        Out of the fleet since <Time at={archivedAt} />, and only for reading.
      </p>
      {mayRestore && (
        <Button className="self-start" busy={restore.busy} onClick={() => restore.run()}>
          Restore
        </Button>
      )}
      <ErrorNotice error={restore.error} />
    </Notice>
  );
}
