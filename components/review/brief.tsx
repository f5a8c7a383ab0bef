import type { ReactNode } from 'react';
import { noMovesText, uncheckedText, type Brief, type Plan } from '@/lib/core/model';
import { Age } from '../evidence/age';
import { EvidenceAges } from '../evidence/freshness';
import { HostNames } from '../plan/host-names';
import { Disclosure } from '../ui/layout';
import { StatusBadge } from '../ui/status';
import { Facts, Prose, Sentences } from '../ui/text';
import { WorstMoment } from './worst-moment';

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-2 px-4 py-3">
      <h2 className="font-semibold">{title}</h2>
      {children}
    </section>
  );
}

function HostsTouched({ plan, brief }: { plan: Plan; brief: Brief }): ReactNode {
  const { leaving, joining, altered, delegated, visited } = brief.hosts;
  const groups: [string, string[]][] = [
    ['Leave', leaving],
    ['Join', joining],
    ['Reconfigured', altered],
    ['By delegation', delegated],
    ['Only contacted', visited],
    ['Down', plan.hosts.down],
  ];
  if (groups.every(([, hosts]) => hosts.length === 0)) {
    return <p>{uncheckedText(plan.findings) ?? 'None that Quorate can see.'}</p>;
  }
  return (
    <div className="[&_dl>div]:grid-cols-[6.5rem_minmax(0,1fr)] [&_dl>div]:gap-3">
      <Facts
        rows={groups.map(([what, hosts]) => [
          what,
          hosts.length > 0 && <HostNames key={what} names={hosts} />,
        ])}
      />
    </div>
  );
}

function Unknowns({ plan, brief }: { plan: Plan; brief: Brief }): ReactNode {
  const uses = plan.evidence ?? [];
  const [oldest] = uses.map(({ at }) => at).sort((a, b) => Date.parse(a) - Date.parse(b));
  return (
    <>
      {brief.unknown.map((sentence) => (
        <p key={sentence}>
          <StatusBadge status="unknown" /> <Prose text={sentence} />
        </p>
      ))}
      <p className="text-muted">Taken for granted:</p>
      <Sentences items={brief.assumed} />
      {oldest ? (
        <>
          <p className="text-muted">
            Known from evidence, the oldest taken <Age at={oldest} />:
          </p>
          <Sentences items={brief.seen} />
          <Disclosure summary="Each kind of evidence">
            <EvidenceAges uses={uses} />
          </Disclosure>
        </>
      ) : (
        <p className="text-muted">Nothing was seen: this plan was made without evidence.</p>
      )}
    </>
  );
}

interface ReviewBriefProps {
  plan: Plan;
  brief: Brief;
  /** Fresh evidence still bears the plan out. */
  vouched: boolean;
}

/** What a reviewer on a phone reads first. */
export function ReviewBrief({ plan, brief, vouched }: ReviewBriefProps): ReactNode {
  return (
    <div className="bg-surface min-w-0 divide-y rounded-lg border">
      <Part title="What changes">
        {plan.summary.length > 0 ? <Sentences items={plan.summary} /> : <p>{noMovesText(plan)}</p>}
        {plan.description && <p className="text-muted whitespace-pre-line">{plan.description}</p>}
      </Part>
      <Part title="Worst moment for quorum">
        <WorstMoment plan={plan} quorum={brief.quorum} vouched={vouched} />
      </Part>
      <Part title="Hosts touched">
        <HostsTouched plan={plan} brief={brief} />
      </Part>
      <Part title="What is unknown">
        <Unknowns plan={plan} brief={brief} />
      </Part>
    </div>
  );
}
