import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { StandingAcknowledgement } from '@/lib/contract/standing';
import { uncheckedText, type Judgement, type Severity } from '@/lib/core/model';
import { Notice } from '../ui/notice';

/** Puts the core's verdict into words. */
export function VerdictNotice({
  verdict,
  findings,
  standing = [],
}: Pick<Judgement, 'verdict' | 'findings'> & { standing?: StandingAcknowledgement[] }): ReactNode {
  const open = (wanted: Severity): number =>
    findings.filter(
      ({ id, severity }) => severity === wanted && !standing.some(({ finding }) => finding === id),
    ).length;
  const counted = (wanted: Severity): string => count(open(wanted), 'finding');
  const unchecked = uncheckedText(findings);

  switch (verdict) {
    case 'blocked':
      return (
        <Notice tone="bad" title="Blocked">
          <p>
            {counted('block')} must be fixed before this can be approved. {unchecked}
          </p>
        </Notice>
      );
    case 'needs-acknowledgement':
      if (open('acknowledge') === 0) {
        return (
          <Notice tone="good" title="Ready">
            <p>Nothing blocks this, and what needs a reason has one for this cluster.</p>
          </Notice>
        );
      }
      return (
        <Notice tone="warn" title="Needs acknowledgement">
          <p>
            {unchecked ?? 'Nothing blocks this.'} Approving it takes a written reason for{' '}
            {counted('acknowledge')}.
          </p>
        </Notice>
      );
    case 'ready':
      return (
        <Notice tone="good" title="Ready">
          <p>No rule objects to these steps, given what the plan assumes about the cluster.</p>
        </Notice>
      );
  }
}
