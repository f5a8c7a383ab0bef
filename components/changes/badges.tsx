import { Siren } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChangeSummary } from '@/lib/contract/changes';
import { Badge, StatusBadge } from '../ui/status';

export function ChangeBadges({ change }: { change: ChangeSummary }): ReactNode {
  const { status, verdict, stale, reviewOwed } = change;
  return (
    <span className="flex flex-wrap gap-1">
      <StatusBadge status={stale.length > 0 ? 'stale' : status} />
      {status === 'in-review' && verdict === 'blocked' && <StatusBadge status={verdict} />}
      {reviewOwed && <Badge word="Review owed" tone="warn" icon={Siren} />}
    </span>
  );
}
