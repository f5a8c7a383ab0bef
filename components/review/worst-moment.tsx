import type { ReactNode } from 'react';
import { does, uncheckedText, type Brief, type Plan, type QuorumState } from '@/lib/core/model';
import { stepAnchor } from '../plan/findings';
import { marginTone, shortMargin } from '../plan/quorum-words';
import { Badge } from '../ui/status';

/** A plan that leaves a whole etcd alone has nothing to say about quorum. */
export function concernsQuorum({ timeline }: Plan): boolean {
  return timeline.length > 1 || timeline.some(({ up, voters }) => up.length < voters.length);
}

function Stage({
  name,
  state,
  vouched,
}: {
  name: string;
  state: QuorumState;
  vouched: boolean;
}): ReactNode {
  const word = `${name}: ${state.up} of ${state.members} up, ${shortMargin(state)}`;
  return (
    <li>
      <Badge word={word} tone={marginTone(state, vouched)} />
    </li>
  );
}

function StepLink({ plan, id }: { plan: Plan; id: string }): ReactNode {
  return (
    <a href={`#${stepAnchor(id)}`} className="link whitespace-nowrap">
      step {plan.steps.findIndex((step) => step.id === id) + 1}
    </a>
  );
}

interface WorstMomentProps {
  plan: Plan;
  quorum: NonNullable<Brief['quorum']>;
  vouched: boolean;
}

export function WorstMoment({ plan, quorum, vouched }: WorstMomentProps): ReactNode {
  const { before, worst, after } = quorum;
  const snapshot = plan.steps.find((step) => does(step, 'snapshot'));
  const unchecked = uncheckedText(plan.findings);
  const altersEtcd = plan.timeline.length > 1;
  return (
    <>
      <ol aria-label="Quorum" className="flex flex-wrap gap-1">
        <Stage name="Before" state={before} vouched={vouched} />
        <Stage name="Worst" state={worst} vouched={vouched && !unchecked} />
        <Stage name="After" state={after} vouched={vouched && !unchecked} />
      </ol>
      <p>
        {worst.step && (
          <>
            Worst in <StepLink plan={plan} id={worst.step.id} /> ({worst.label}).{' '}
          </>
        )}
        Quorum needs {worst.needed}.{unchecked && ` ${unchecked}`}
        {before.quorum === 'unknown' && ' Members are assumed to be up.'}
        {before.quorum === 'holds' &&
          !vouched &&
          ' This is as it was planned, and not as it is now.'}
        {snapshot && (
          <>
            {' '}
            Snapshot in <StepLink plan={plan} id={snapshot.id} />.
          </>
        )}
        {!snapshot && altersEtcd && ' No step takes a snapshot.'}
        {plan.pointOfNoReturn && (
          <>
            {' '}
            Point of no return: <StepLink plan={plan} id={plan.pointOfNoReturn} />.
          </>
        )}
      </p>
    </>
  );
}
