import type { ReactNode } from 'react';
import { changeLabel, type ChangeDetail } from '@/lib/contract/changes';
import { PageHeader } from '../ui/layout';
import { StatusBadge, type StatusName } from '../ui/status';
import { TargetSource } from './target';

interface ChangeHeaderProps {
  change: ChangeDetail;
  title: string;
  status: StatusName;
  revision: number;
  actions?: ReactNode;
}

export function ChangeHeader({
  change,
  title,
  status,
  revision,
  actions,
}: ChangeHeaderProps): ReactNode {
  const { cluster, number, author, approvals } = change;
  const trail = [
    { href: '/clusters', label: 'Clusters' },
    { href: `/clusters/${cluster.id}`, label: cluster.name },
  ];
  return (
    <PageHeader title={title} trail={trail} actions={actions}>
      <StatusBadge status={status} />
      <span>
        <span className="font-mono text-[13px]">{changeLabel(number)}</span>
        {revision > 0 && `, revision ${revision}`}, by {author.name}
      </span>
      <TargetSource target={change.target} />
      {status === 'in-review' && approvals && approvals.needed > 1 && (
        <span>
          {approvals.given} of {approvals.needed} approvals
        </span>
      )}
    </PageHeader>
  );
}
