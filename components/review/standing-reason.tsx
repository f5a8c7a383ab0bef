import type { ReactNode } from 'react';
import type { StandingAcknowledgement } from '@/lib/contract/standing';
import { listed } from '@/lib/core/model';
import { Time } from '../ui/time';

export const untilChanged = (files: string[]): string =>
  `until ${listed(files)} ${files.length > 1 ? 'change' : 'changes'}`;

export function StandingReason({ by, at, files, reason }: StandingAcknowledgement): ReactNode {
  return (
    <p className="border-line-strong border-l-2 pl-3 wrap-anywhere whitespace-pre-line">
      <span className="text-muted">
        Acknowledged by {by.name}, <Time at={at} />, {untilChanged(files)}:
      </span>{' '}
      {reason}
    </p>
  );
}
