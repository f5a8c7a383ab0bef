import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { Report } from '@/lib/contract/clusters';
import { FindingList, RulesChecked } from '../plan/findings';
import { Card } from '../ui/layout';
import { Notice, ProblemList } from '../ui/notice';
import { StatusBadge } from '../ui/status';
import { Table } from '../ui/table';
import { Mono } from '../ui/text';

export function toleranceSentence({ members, tolerated }: Report['etcd']): string {
  if (members.length === 0) return 'This inventory names no etcd member.';
  if (members.length === 1) return 'etcd has one member, so it tolerates no failure.';
  const failures = tolerated === 0 ? 'no failure, even' : count(tolerated, 'failure');
  return `etcd tolerates ${failures} if all ${members.length} members are healthy.`;
}

export function EtcdCard({ etcd }: Pick<Report, 'etcd'>): ReactNode {
  const { members, quorum, deployment } = etcd;
  const known = (value: string | null): ReactNode =>
    value ? <Mono>{value}</Mono> : <span className="text-muted">Not seen</span>;
  return (
    <Card flush>
      <div className="flex flex-col gap-1 px-4 py-4">
        <h2 className="text-lg font-semibold tracking-tight">{toleranceSentence(etcd)}</h2>
        {members.length > 0 && (
          <p className="text-muted">
            Writes need {quorum} of {members.length}. Deployment type: {deployment ?? 'unknown'}.{' '}
            {members.some(({ health }) => health === 'unknown') &&
              'An inventory cannot tell whether a member is up.'}
          </p>
        )}
      </div>
      {members.length > 0 && (
        <div className="border-t">
          <Table
            label="etcd members"
            rows={members}
            keyOf={(_, index) => index}
            columns={[
              { title: 'Host', cell: ({ host }) => known(host) },
              { title: 'Member name', cell: ({ name }) => known(name) },
              { title: 'Peer URL', minor: true, cell: ({ peerUrl }) => known(peerUrl) },
              { title: 'ID', minor: true, cell: ({ id }) => known(id) },
              { title: 'Health', cell: ({ health }) => <StatusBadge status={health} /> },
            ]}
          />
        </div>
      )}
    </Card>
  );
}

export function InventoryFindings({
  report,
  clusterId,
}: {
  report: Report;
  clusterId?: string;
}): ReactNode {
  const { findings, warnings, rules } = report;
  return (
    <Card title="Inventory checks" aside={count(findings.length, 'finding')} flush>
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
