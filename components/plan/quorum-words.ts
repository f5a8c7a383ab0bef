import { count } from '@/lib/client/format';
import type { Moment } from '@/lib/core/model/plan';
import type { Tone } from '../ui/status';

type Margin = Pick<Moment, 'quorum' | 'pause' | 'tolerated'>;

export function describeMargin({ quorum, pause, tolerated }: Margin): string {
  if (quorum === 'lost') return pause ? 'The API stalls for a moment' : 'Quorum is lost';
  return tolerated === 0 ? 'Tolerates no failure' : `Tolerates ${count(tolerated, 'failure')}`;
}

/** A margin that rests on members assumed to be up is never green. */
export function marginTone({ quorum, pause, tolerated }: Margin): Tone {
  if (quorum === 'lost' && !pause) return 'bad';
  if (quorum === 'lost' || tolerated === 0) return 'warn';
  return quorum === 'holds' ? 'good' : 'neutral';
}
