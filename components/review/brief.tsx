import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { WindowReport } from '@/lib/contract/calendar';
import { noMovesText, uncheckedText, type Brief, type Plan } from '@/lib/core/model';
import { Age } from '../evidence/age';
import { EvidenceAges } from '../evidence/freshness';
import { HostNames } from '../plan/host-names';
import { Card } from '../ui/layout';
import { Badge } from '../ui/status';
import { Facts, Prose, Sentences } from '../ui/text';
import { WorstMoment, concernsQuorum } from './worst-moment';

const HOSTS_NAMED = 6;

function HostsTouched({ plan, brief }: { plan: Plan; brief: Brief }): ReactNode {
  const { leaving, joining, altered, delegated, visited } = brief.hosts;
  const withAddress = (name: string): string => {
    const machine = plan.hosts.machines?.find(
      ({ host, move }) => host === name && move === 'joins',
    );
    return machine?.address ? `${name} (${machine.address})` : name;
  };
  const groups: [string, string[]][] = [
    ['Leaving', leaving],
    ['Joining', joining.length <= 3 ? joining.map(withAddress) : joining],
    ['Down', plan.hosts.down],
    ['Reconfigured', altered],
    ['By delegation', delegated],
    ['Only contacted', visited],
  ];
  const touched = groups.filter(([, hosts]) => hosts.length > 0);
  if (touched.length === 0) return uncheckedText(plan.findings) ?? 'None that Quorate can see.';
  return (
    <ul aria-label="Hosts touched" className="flex flex-wrap gap-x-4">
      {touched.map(([what, hosts]) => (
        <li key={what}>
          <span className="text-muted">{what}:</span> <HostNames names={hosts} most={HOSTS_NAMED} />
        </li>
      ))}
    </ul>
  );
}

function EvidenceLine({ plan, brief }: { plan: Plan; brief: Brief }): ReactNode {
  const [oldest] = (plan.evidence ?? []).toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return (
    <>
      {oldest ? (
        <>
          Oldest collected <Age at={oldest.at} stale={oldest.stale} />.
        </>
      ) : (
        'None: the live cluster was not looked at.'
      )}{' '}
      {uncheckedText(plan.findings)}{' '}
      <a href="#assumptions" className="link">
        {count(brief.assumed.length, 'assumption')}
      </a>
    </>
  );
}

/** The window's own card has the detail, and may be further down. */
function windowWarnings({ past, fit, freezes, meets }: WindowReport): ReactNode {
  const warnings = [
    past && 'Has closed',
    fit.window?.fits === false && 'Too short',
    freezes.length > 0 && 'In a freeze',
    meets.some(({ sameCluster }) => sameCluster) && 'Conflicts with another change',
  ].filter((word) => word !== false);
  if (warnings.length === 0) return null;
  return (
    <a href="#window" className="flex w-fit flex-wrap gap-1">
      {warnings.map((word) => (
        <Badge key={word} word={word} tone="warn" />
      ))}
    </a>
  );
}

interface ReviewBriefProps {
  plan: Plan;
  brief: Brief;
  /** Fresh evidence still bears the plan out. */
  vouched: boolean;
  /** Left out once the change has nothing more to be warned of. */
  window?: WindowReport;
}

/** What a reviewer on a phone reads first. */
export function ReviewBrief({ plan, brief, vouched, window }: ReviewBriefProps): ReactNode {
  const quorum = concernsQuorum(plan) && brief.quorum;
  return (
    <section
      aria-label="What changes"
      className="bg-surface flex min-w-0 flex-col gap-1.5 rounded-lg border px-4 py-2.5"
    >
      <h2 className="sr-only">What changes</h2>
      <p className="whitespace-pre-line">
        <span className="font-semibold">
          <Prose text={plan.summary.join(' ') || noMovesText(plan)} />
        </span>{' '}
        <span className="text-muted">{plan.description}</span>
      </p>
      <div className="text-[13px] [&_dl]:gap-1 [&_dl>div]:grid-cols-[4rem_minmax(0,1fr)] [&_dl>div]:gap-2">
        <Facts
          rows={[
            ['Hosts', <HostsTouched key="hosts" plan={plan} brief={brief} />],
            ['etcd', quorum && <WorstMoment plan={plan} quorum={quorum} vouched={vouched} />],
            ['Evidence', <EvidenceLine key="evidence" plan={plan} brief={brief} />],
            ['Tested', plan.labRun],
            ['Window', window && windowWarnings(window)],
          ]}
        />
      </div>
    </section>
  );
}

export function Assumptions({ plan, brief }: { plan: Plan; brief: Brief }): ReactNode {
  return (
    <Card title="Assumptions and evidence" folded>
      <div id="assumptions" className="flex scroll-mt-16 flex-col gap-2">
        <p className="text-muted">Assumed:</p>
        <Sentences items={brief.assumed} />
        {plan.evidence?.length ? (
          <>
            <p className="text-muted">Observed:</p>
            <Sentences items={brief.seen} />
            <EvidenceAges uses={plan.evidence} />
          </>
        ) : null}
      </div>
    </Card>
  );
}
