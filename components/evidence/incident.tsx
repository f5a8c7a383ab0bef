import { OctagonX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EtcdReport, Incident } from '@/lib/core/model';
import { NewRecovery, NewReplacement } from '../clusters/host-actions';
import { CodeBlock } from '../ui/code';
import { Mono, Prose, Sentences } from '../ui/text';
import { Age } from './age';
import { FixButton } from './fix-button';

function Answer({ question, children }: { question: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-1.5 p-4">
      <h3 className="text-muted text-[13px] font-medium">{question}</h3>
      {children}
    </div>
  );
}

interface IncidentProps {
  clusterId: string;
  incident: Incident;
  etcd: EtcdReport;
  canPlan: boolean;
}

function Plans({ clusterId, incident }: Pick<IncidentProps, 'clusterId' | 'incident'>): ReactNode {
  const { dead, hasQuorum, repair, change } = incident;
  const about = { clusterId, subject: dead[0]! };
  const isLost = hasQuorum === false;
  return (
    <div className="mt-1.5 flex flex-wrap gap-2 empty:hidden">
      {repair && <FixButton {...about} type="broken-member" title={repair.title} />}
      {change && <FixButton {...about} type="dead-member" title={change.title} />}
      {change && !isLost && <NewReplacement clusterId={clusterId} deadHost={about.subject} />}
      {!change && isLost && <NewRecovery clusterId={clusterId} />}
    </div>
  );
}

/** Is there quorum, what must I not do, and what is the next command. */
export function IncidentLead({ clusterId, incident, etcd, canPlan }: IncidentProps): ReactNode {
  const { dead, hasQuorum, quorum, doNot, next, afterwards } = incident;
  const seenAt = etcd.members.find(({ health }) => health === 'unhealthy')?.healthAt;
  const title =
    hasQuorum === false ? 'etcd has lost its quorum' : `etcd is down on ${dead.join(' and ')}`;
  return (
    <section
      aria-label="Dead etcd member"
      className="bg-surface border-bad/50 min-w-0 overflow-hidden rounded-lg border"
    >
      <div className="bg-bad-soft flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2.5">
        <h2 className="text-bad flex items-center gap-2 text-lg font-semibold tracking-tight">
          <OctagonX className="size-5" />
          {title}
        </h2>
        {seenAt && <Age at={seenAt} stale={etcd.stale} />}
      </div>
      <div className="grid grid-cols-1 max-lg:divide-y lg:grid-cols-[1fr_1fr_2fr] lg:divide-x">
        <Answer question="Is there quorum?">
          <p className="font-semibold">
            <Prose text={quorum} />
          </p>
        </Answer>
        <Answer question="What must I not do?">
          <Sentences items={doNot} />
        </Answer>
        <Answer question="What is the next command?">
          <p>{next.why}</p>
          <CodeBlock
            caption={
              <>
                As root on <Mono>{next.on}</Mono>
              </>
            }
            text={next.command}
          />
        </Answer>
      </div>
      <div className="border-t">
        <Answer question="After that">
          <ol className="marker:text-muted flex list-decimal flex-col gap-1 pl-5">
            {afterwards.map((text) => (
              <li key={text}>
                <Prose text={text} />
              </li>
            ))}
          </ol>
          {canPlan && <Plans clusterId={clusterId} incident={incident} />}
        </Answer>
      </div>
    </section>
  );
}
