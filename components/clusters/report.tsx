import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { Report } from '@/lib/contract/clusters';
import type { StandingAcknowledgement } from '@/lib/contract/standing';
import { FindingList } from '../plan/findings';
import { RulesChecked } from '../plan/rules-checked';
import { Card } from '../ui/layout';
import { Notice, ProblemList } from '../ui/notice';
import { Mono } from '../ui/text';

export function toleranceSentence({ members, tolerated }: Report['etcd']): string {
  if (members.length === 0) return 'This inventory names no etcd member.';
  if (members.length === 1) return 'etcd has one member, so it tolerates no failure.';
  const failures = tolerated === 0 ? 'no failure, even' : count(tolerated, 'failure');
  return `etcd tolerates ${failures} if all ${members.length} members are healthy.`;
}

/** The cluster page gives drift and the age of evidence places of their own. */
const SHOWN_ELSEWHERE = ['etcd-membership-drift', 'node-drift', 'node-name', 'evidence-stale'];

export function InventoryFindings({
  report,
  clusterId,
  standing,
}: {
  report: Report;
  standing?: StandingAcknowledgement[];
  clusterId?: string;
}): ReactNode {
  const { warnings, rules } = report;
  const findings = report.findings.filter(({ rule }) => !SHOWN_ELSEWHERE.includes(rule));
  return (
    <Card
      title={report.live.evidence.length > 0 ? 'Other checks' : 'Inventory checks'}
      aside={count(findings.length, 'finding')}
      flush
    >
      {warnings.length > 0 && (
        <div className="border-b p-4">
          <Notice tone="warn" title="Warnings">
            <ProblemList problems={warnings} />
          </Notice>
        </div>
      )}
      {findings.length > 0 && (
        <FindingList
          findings={findings}
          standing={standing}
          hostLinks={clusterId ? { clusterId, except: [] } : undefined}
        />
      )}
      <RulesChecked rules={rules} />
    </Card>
  );
}

const FILES_SHOWN = 200;

export function FileList({ files }: { files: string[] }): ReactNode {
  return (
    <ul className="text-[13px]">
      {files.slice(0, FILES_SHOWN).map((path) => (
        <li key={path}>
          <Mono>{path}</Mono>
        </li>
      ))}
      {files.length > FILES_SHOWN && (
        <li className="text-muted">and {files.length - FILES_SHOWN} more</li>
      )}
    </ul>
  );
}
