import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { Decision } from '@/lib/contract/changes';
import type { StandingAcknowledgement } from '@/lib/contract/standing';
import type { Finding, Plan } from '@/lib/core/model';
import { Pointers, RuleLink } from '../plan/findings';
import { TextArea } from '../ui/field';
import { Disclosure } from '../ui/layout';
import { StatusBadge } from '../ui/status';
import { Mono, Prose } from '../ui/text';
import { StandingReason, untilChanged } from './standing-reason';

/** More than this many may not fit a screen, so they are named first. */
const FIT_ON_A_SCREEN = 2;

/** Those that no standing acknowledgement answers. */
export const openFindings = (findings: Finding[], standing: StandingAcknowledgement[]): Finding[] =>
  findings.filter(({ id }) => !standing.some(({ finding }) => finding === id));

const anchorOf = ({ id }: Finding): string => `finding-${id.replace(':', '-')}`;

interface ReviewFindingsProps {
  plan: Pick<Plan, 'findings' | 'steps' | 'hosts'>;
  clusterId: string;
  decisions: Decision[];
  standing: StandingAcknowledgement[];
  /** What the reader has typed, by finding. Left out where they cannot approve. */
  reasons?: Record<string, string>;
  onReason(finding: string, reason: string): void;
}

type RowProps = ReviewFindingsProps & { finding: Finding };

function ReasonField({ finding, reasons, onReason }: RowProps): ReactNode {
  const { id, rule, severity, files } = finding;
  if (!reasons || (severity !== 'acknowledge' && !files)) return null;
  const label = severity === 'note' ? `Why ${rule} is deliberate` : `Why ${rule} is acceptable`;
  return (
    <TextArea
      shared
      label={label}
      hideLabel
      className="*:field-sizing-content"
      placeholder={
        severity === 'note' ? 'If this is deliberate, say why' : 'Why this is acceptable'
      }
      hint={files?.length ? `Holds for later plans too, ${untilChanged(files)}.` : undefined}
      rows={1}
      value={reasons[id] ?? ''}
      onValue={(reason) => onReason(id, reason)}
    />
  );
}

function FindingRow(props: RowProps): ReactNode {
  const { finding, plan, clusterId, decisions } = props;
  const given = decisions.flatMap(({ id, by, deactivated, acknowledgements }) => {
    const reason = acknowledgements.find((one) => one.finding === finding.id)?.reason;
    return reason && !deactivated ? { id, by, reason } : [];
  });
  const isNote = finding.severity === 'note';
  const isAnswered = given.length > 0 && !props.reasons;
  return (
    <li id={anchorOf(finding)} className="flex flex-col gap-1 px-4 py-2.5 text-[13px]">
      <p className="flex flex-wrap items-center gap-2">
        <StatusBadge status={isAnswered ? 'acknowledged' : finding.severity} />
        <RuleLink rule={finding.rule} />
      </p>
      <p className="whitespace-pre-line">
        <Prose text={finding.message} />
      </p>
      <Disclosure summary="Fix" open={finding.severity === 'block'}>
        <p className="text-muted whitespace-pre-line">
          <Prose text={finding.fix} />
        </p>
        <Pointers
          finding={finding}
          steps={plan.steps}
          hostLinks={{ clusterId, except: plan.hosts.joining }}
        />
        {isNote && <ReasonField {...props} />}
      </Disclosure>
      {given.map(({ id, by, reason }) => (
        <p
          key={id}
          className="border-line-strong border-l-2 pl-3 wrap-anywhere whitespace-pre-line"
        >
          <span className="font-medium">{by.name}:</span> {reason}
        </p>
      ))}
      {!isNote && <ReasonField {...props} />}
    </li>
  );
}

function Names({ findings }: { findings: Finding[] }): ReactNode {
  const firsts = findings.filter(
    (finding) => finding === findings.find(({ rule }) => rule === finding.rule),
  );
  return (
    <nav aria-label="Findings by rule" className="flex flex-wrap gap-x-3 border-b px-4 py-1.5">
      {firsts.map((first) => {
        const times = findings.filter(({ rule }) => rule === first.rule).length;
        return (
          <a key={first.id} href={`#${anchorOf(first)}`} className="link text-[13px] leading-6">
            <Mono>{first.rule}</Mono>
            {times > 1 && ` ×${times}`}
          </a>
        );
      })}
    </nav>
  );
}

function AlreadyAcknowledged({ plan, standing }: ReviewFindingsProps): ReactNode {
  const answered = plan.findings.flatMap((finding) => {
    const answer = standing.find((one) => one.finding === finding.id);
    return answer ? { finding, answer } : [];
  });
  if (answered.length === 0) return null;
  const rules = [...new Set(answered.map(({ finding }) => finding.rule))].join(', ');
  return (
    <div className="border-t px-4 py-2 text-[13px] first:border-t-0">
      <Disclosure summary={`${count(answered.length, 'finding')} already acknowledged: ${rules}`}>
        {answered.map(({ finding, answer }) => (
          <div key={finding.id} className="flex flex-col gap-1">
            <p>
              <Prose text={finding.message} />
            </p>
            <StandingReason {...answer} />
          </div>
        ))}
      </Disclosure>
    </div>
  );
}

export function ReviewFindings(props: ReviewFindingsProps): ReactNode {
  const open = openFindings(props.plan.findings, props.standing);
  return (
    <>
      {open.length > FIT_ON_A_SCREEN && <Names findings={open} />}
      {open.length > 0 && (
        // The decision stays at the foot of the screen, and must not cover what has the focus.
        <ul aria-label="Findings" className="divide-y [&_*]:scroll-mb-40">
          {open.map((finding) => (
            <FindingRow key={finding.id} finding={finding} {...props} />
          ))}
        </ul>
      )}
      <AlreadyAcknowledged {...props} />
    </>
  );
}
