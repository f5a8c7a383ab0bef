import { Crown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EtcdMemberReport, EtcdReport } from '@/lib/core/model';
import { Card } from '../ui/layout';
import { Badge } from '../ui/status';
import { Table } from '../ui/table';
import { Mono } from '../ui/text';
import { Age } from './age';
import { EtcdBadge, MemberBadge } from './badges';
import { sizeText } from './sizes';

export const NOT_SEEN = <span className="text-muted whitespace-nowrap">Not seen</span>;

function Member({ member }: { member: EtcdMemberReport }): ReactNode {
  const { host, name, leader, learner, peerUrl } = member;
  return (
    <>
      <span className="flex flex-wrap items-center gap-x-2 font-medium">
        {host ? <Mono>{host}</Mono> : 'Not in the inventory'}
        {leader && <Badge word="Leader" tone="info" icon={Crown} />}
        {learner && <Badge word="Learner" tone="warn" />}
      </span>
      <span className="text-muted block text-xs">
        <Mono>{[name, peerUrl].filter(Boolean).join(' · ')}</Mono>
      </span>
    </>
  );
}

function Health({ member, stale }: { member: EtcdMemberReport; stale: boolean }): ReactNode {
  return (
    <>
      <span className="flex flex-wrap items-center gap-x-2 text-xs">
        <MemberBadge member={member} stale={stale} />
        {member.healthAt && <Age at={member.healthAt} />}
      </span>
      {member.healthNote && (
        <span className="text-muted block max-w-56 text-xs">{member.healthNote}</span>
      )}
    </>
  );
}

function Status({ version, dbBytes, statusAt }: EtcdMemberReport): ReactNode {
  if (statusAt === null) return NOT_SEEN;
  return (
    <>
      <span className="block whitespace-nowrap tabular-nums">
        {version} · {sizeText(dbBytes ?? 0)}
      </span>
      <span className="text-xs">
        <Age at={statusAt} />
      </span>
    </>
  );
}

function Alarms({ alarms, alarmsAt }: EtcdReport): ReactNode {
  if (!alarms || !alarmsAt) return 'Alarms have not been seen.';
  const named = alarms.map(({ alarm, member }) => (member ? `${alarm} on ${member}` : alarm));
  return (
    <>
      {named.length === 0 ? 'No alarm' : <strong className="text-bad">{named.join(', ')}</strong>},{' '}
      <Age at={alarmsAt} />.
    </>
  );
}

interface EtcdCardProps {
  etcd: EtcdReport & { deployment?: string | null };
  /** Names a second etcd cluster. */
  title?: string;
}

export function EtcdCard({ etcd, title }: EtcdCardProps): ReactNode {
  const { members, headline, quorum, stale, listedAt, clusterId, deployment } = etcd;
  return (
    <Card title={title} flush>
      <div className="flex flex-col gap-1 p-4">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <EtcdBadge {...etcd} />
          <h2 className="text-lg font-semibold tracking-tight">{headline}</h2>
        </div>
        {members.length > 0 && (
          <p className="text-muted">
            Writes need {quorum} of {members.filter(({ learner }) => !learner).length} etcd members.{' '}
            <Alarms {...etcd} />
          </p>
        )}
      </div>
      {members.length > 0 && (
        <div className="border-t">
          <Table
            label={`${title ?? 'etcd'} members`}
            rows={members}
            keyOf={(_, index) => index}
            columns={[
              {
                title: 'Member',
                className: 'min-w-52',
                cell: (member) => <Member member={member} />,
              },
              { title: 'Health', cell: (member) => <Health member={member} stale={stale} /> },
              {
                title: 'ID',
                className: 'whitespace-nowrap',
                cell: ({ id }) => (id ? <Mono>{id}</Mono> : NOT_SEEN),
              },
              { title: 'Version and size', cell: (member) => <Status {...member} /> },
            ]}
          />
          <p className="text-muted flex flex-wrap gap-x-4 border-t px-4 py-2 text-xs">
            <span>
              {listedAt ? (
                <>
                  Members listed <Age at={listedAt} />
                </>
              ) : (
                'These are the inventory’s members. The live list has not been seen.'
              )}
            </span>
            {clusterId && (
              <span>
                Cluster ID <Mono>{clusterId}</Mono>
              </span>
            )}
            {deployment && <span>Deployment type: {deployment}</span>}
          </p>
        </div>
      )}
    </Card>
  );
}
