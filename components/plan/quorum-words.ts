import { count } from '@/lib/client/format';
import type { Moment } from '@/lib/core/model';
import type { Tone } from '../ui/status';

type Margin = Pick<Moment, 'quorum' | 'pause' | 'tolerated'>;

export function describeMargin({ quorum, pause, tolerated }: Margin): string {
  if (quorum === 'lost') return pause ? 'The API stalls for a moment' : 'Quorum is lost';
  return `Tolerates ${count(tolerated, 'failure')}`;
}

export function shortMargin({ quorum, pause, tolerated }: Margin): string {
  if (quorum === 'lost') return pause ? 'API stalls' : 'quorum lost';
  return tolerated === 0 ? 'none may fail' : `${tolerated} may fail`;
}

/** A margin is green only while fresh evidence vouches for the members that it counts. */
export function marginTone({ quorum, pause, tolerated }: Margin, vouched = false): Tone {
  if (quorum === 'lost' && !pause) return 'bad';
  if (quorum === 'lost' || tolerated === 0) return 'warn';
  return quorum === 'holds' && vouched ? 'good' : 'neutral';
}
