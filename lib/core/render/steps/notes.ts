// The lines under a step's command. The same advice, or the same reason, is given once.
import type { Step } from '../../model';
import { hostListText } from '../labels';
import type { OptionalFact } from '../parts';

export type Reader = 'operator' | 'board';

/** A text this short is quicker to read again than to look up. */
const WORTH_A_REFERENCE = 50;

/** What a step holds where nobody had anything to say. */
const PLACEHOLDERS = new Set([
  'Not stated.',
  'Not stated: stop and ask the author.',
  'Written by the author.',
  'None needed.',
]);

export function stated(text: string): string | undefined {
  return PLACEHOLDERS.has(text) ? undefined : text;
}

function effectFacts({ kind, effects }: Step): OptionalFact[] {
  if (!effects || kind === 'check') return [];
  const { touches, delegates, restarts } = effects;
  const delegated = delegates.length > 0 ? `; by delegation ${delegates.join(', ')}` : '';
  return [
    ['Touches', kind === 'playbook' ? hostListText(touches) + delegated : undefined],
    ['Restarts', restarts.join('; ')],
  ];
}

/** A manual step's reason is also where it says what to do. An author's note may be too. */
export function instructionOf({ kind, origin, why }: Step, reader: Reader): string | undefined {
  const isNeeded = kind === 'manual' || (reader === 'operator' && origin === 'author');
  return isNeeded ? stated(why) : undefined;
}

export class StepNotes {
  private readonly firstAdvisedIn = new Map<string, number>();
  private readonly reasons = new Set<string>();

  constructor(private readonly reader: Reader) {}

  private advice({ onFailure }: Step, number: number): string | undefined {
    if (onFailure.length < WORTH_A_REFERENCE) return stated(onFailure);
    const earlier = this.firstAdvisedIn.get(onFailure);
    if (earlier !== undefined) return `See step ${earlier}.`;
    this.firstAdvisedIn.set(onFailure, number);
    return onFailure;
  }

  /** Steps must be given in order. */
  of(step: Step, number: number): OptionalFact[] {
    const expected = stated(step.expected);
    const outcome: OptionalFact[] = [
      ['Expect', expected],
      [expected ? 'If not' : 'If it fails', this.advice(step, number)],
    ];
    if (this.reader === 'operator') return outcome;
    const isNewReason = !this.reasons.has(step.why);
    this.reasons.add(step.why);
    const isUnderBackout = step.undo?.how !== 'none';
    return [
      ...outcome,
      ['Why', step.kind === 'manual' || !isNewReason ? undefined : stated(step.why)],
      ...effectFacts(step),
      ['Backout', step.kind === 'check' || isUnderBackout ? undefined : stated(step.backout)],
    ];
  }
}
