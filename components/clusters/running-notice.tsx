import Link from 'next/link';
import type { ReactNode } from 'react';
import { changeLabel } from '@/lib/contract/changes';
import { Notice } from '../ui/notice';

export function RunningNotice({
  change,
}: {
  change: { id: string; number: number; title: string };
}): ReactNode {
  const title = (
    <>
      <Link href={`/changes/${change.id}`} className="link">
        {changeLabel(change.number)} {change.title}
      </Link>{' '}
      is running
    </>
  );
  return (
    <Notice tone="info" title={title}>
      <p>
        The stored inventory moves when it closes. Until then, its own work can show here as drift,
        so no fix is offered.
      </p>
    </Notice>
  );
}
