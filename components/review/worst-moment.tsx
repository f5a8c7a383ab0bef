import type { ReactNode } from 'react';
import { does, uncheckedText, type Brief, type Plan, type QuorumState } from '@/lib/core/model';
import { stepAnchor } from '../plan/findings';
import { describeMargin, marginTone } from '../plan/quorum-words';
import { TONES } from '../ui/status';

function Stage({
  name,
  state,
  vouched,
}: {
  name: string;
  state: QuorumState;
  vouched: boolean;
}): ReactNode {
  const { text, fill, icon: Icon } = TONES[marginTone(state, vouched)];
  return (
    <li className={`rounded-md border px-2 py-1.5 ${fill}`}>
      <p className="text-muted text-xs">{name}</p>
      <p className={`flex items-center gap-1 font-semibold tabular-nums ${text}`}>
        <Icon />
        {state.up} of {state.members} up
      </p>
      <p className="text-xs">{describeMargin(state)}</p>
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
  quorum: Brief['quorum'];
  vouched: boolean;
}

export function WorstMoment({ plan, quorum, vouched }: WorstMomentProps): ReactNode {
  if (!quorum) return <p>The inventory names no etcd member.</p>;
  const { before, worst, after } = quorum;
  const snapshot = plan.steps.find((step) => does(step, 'snapshot'));
  const unchecked = uncheckedText(plan.findings);
  const altersEtcd = plan.timeline.length > 1;
  return (
    <>
      <ol className="grid grid-cols-3 gap-2">
        <Stage name="Before" state={before} vouched={vouched} />
        <Stage name="At worst" state={worst} vouched={vouched && !unchecked} />
        <Stage name="After" state={after} vouched={vouched && !unchecked} />
      </ol>
      <p>
        {worst.step ? (
          <>
            It comes in <StepLink plan={plan} id={worst.step.id} /> ({worst.label}), when quorum
            needs {worst.needed}.
          </>
        ) : (
          `No ${unchecked ? 'checked ' : ''}step leaves less margin than there is now. Quorum needs ${worst.needed}.`
        )}
        {unchecked && ` ${unchecked}`}
        {before.quorum === 'unknown' && ' Members are assumed to be up, not freshly seen.'}
        {before.quorum === 'holds' &&
          !vouched &&
          ' This is as it was planned, and not as it is now.'}
        {snapshot && (
          <>
            {' '}
            A new snapshot is taken in <StepLink plan={plan} id={snapshot.id} />.
          </>
        )}
        {!snapshot && altersEtcd && ' No step takes a snapshot.'}
        {plan.pointOfNoReturn && (
          <>
            {' '}
            The point of no return is <StepLink plan={plan} id={plan.pointOfNoReturn} />.
          </>
        )}
      </p>
    </>
  );
}
