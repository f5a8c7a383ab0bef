import Link from 'next/link';
import type { ReactNode } from 'react';
import type { StandingAcknowledgement } from '@/lib/contract/standing';
import { except, type Finding, type Step } from '@/lib/core/model';
import { StandingReason } from '../review/standing-reason';
import { Badge, StatusBadge } from '../ui/status';
import { Location, Mono, Prose } from '../ui/text';

const HOSTS_LINKED = 6;

export const stepAnchor = (id: string): string => `step-${id.replace(/[^\w-]/g, '_')}`;

export function RuleLink({ rule }: { rule: string }): ReactNode {
  return (
    <Link href={`/rules/${rule}`} prefetch={false} className="link font-mono text-[13px]">
      {rule}
    </Link>
  );
}

interface FindingContext {
  steps?: Step[];
  /** The cluster's own hosts link to their variables. */
  hostLinks?: { clusterId: string; except: string[] };
}

export function Pointers({
  finding,
  steps = [],
  hostLinks,
}: FindingContext & { finding: Finding }): ReactNode {
  const stepNumber = steps.findIndex(({ id }) => id === finding.step) + 1;
  const hosts = hostLinks && finding.hosts ? except(finding.hosts, hostLinks.except) : [];
  return (
    <p className="text-muted flex flex-wrap gap-x-3 text-[13px] leading-6 empty:hidden">
      {finding.step && stepNumber > 0 && (
        <a href={`#${stepAnchor(finding.step)}`} className="link">
          Step {stepNumber}
        </a>
      )}
      {finding.at && <Location {...finding.at} />}
      {hosts.slice(0, HOSTS_LINKED).map((host) => (
        <Link
          key={host}
          prefetch={false}
          href={{ pathname: `/clusters/${hostLinks?.clusterId}/variables`, query: { host } }}
          className="link min-w-6"
        >
          <Mono>{host}</Mono>
        </Link>
      ))}
    </p>
  );
}

interface FindingListProps extends FindingContext {
  findings: Finding[];
  /** Those that a reviewer has given for every plan. */
  standing?: StandingAcknowledgement[];
  /** More below a finding, such as the reviewer's reason. */
  below?(finding: Finding): ReactNode;
}

export function FindingList({
  findings,
  standing = [],
  below,
  ...context
}: FindingListProps): ReactNode {
  return (
    <ul aria-label="Findings" className="divide-y">
      {findings.map((finding) => {
        const answer = standing.find((one) => one.finding === finding.id);
        return (
          <li key={finding.id} className="flex flex-col gap-1.5 px-4 py-3">
            <p className="flex flex-wrap items-center gap-2">
              {answer ? (
                <Badge word="Acknowledged" tone="good" />
              ) : (
                <StatusBadge status={finding.severity} />
              )}
              <RuleLink rule={finding.rule} />
            </p>
            <p className="whitespace-pre-line">
              <Prose text={finding.message} />
            </p>
            {answer ? (
              <StandingReason {...answer} />
            ) : (
              <p className="text-muted whitespace-pre-line">
                <span className="text-ink font-medium">Fix: </span>
                <Prose text={finding.fix} />
              </p>
            )}
            <Pointers finding={finding} {...context} />
            {below?.(finding)}
          </li>
        );
      })}
    </ul>
  );
}
