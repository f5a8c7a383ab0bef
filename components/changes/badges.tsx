import { Ban, Play, Siren } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChangeSummary } from '@/lib/contract/changes';
import type { ChangeStatus } from '@/lib/core/model/workflow';
import { Badge, StatusBadge } from '../ui/status';

export type ShownStatus = ChangeStatus | 'stale' | 'superseded';

export function ChangeBadge({ status }: { status: ShownStatus }): ReactNode {
  if (status === 'running') return <Badge word="Running" tone="info" icon={Play} />;
  if (status === 'abandoned') return <Badge word="Abandoned" tone="warn" icon={Ban} />;
  return <StatusBadge status={status} />;
}

export function ChangeBadges({ change }: { change: ChangeSummary }): ReactNode {
  const { status, verdict, stale, reviewOwed } = change;
  return (
    <span className="flex flex-wrap gap-1">
      <ChangeBadge status={stale.length > 0 ? 'stale' : status} />
      {status === 'in-review' && verdict === 'blocked' && <StatusBadge status={verdict} />}
      {reviewOwed && <Badge word="Review owed" tone="warn" icon={Siren} />}
    </span>
  );
}
