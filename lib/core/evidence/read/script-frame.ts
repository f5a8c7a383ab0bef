import { MARKS } from '../marks';
import { cutShort } from './faults';
import type { Harvest } from './harvest';

const CLOCK_SLACK_MS = 5 * 60_000;

export type Mark = (typeof MARKS)[keyof typeof MARKS];

/** Follows the collect script's first and last lines, which show that its output is whole. */
export class ScriptFrame {
  isOpen = false;
  private readonly receivedAt: string;

  constructor(private readonly harvest: Harvest) {
    this.receivedAt = harvest.at;
  }

  take(mark: Mark, rest: string): void {
    if (mark === MARKS.start) return this.open(Date.parse(rest.split(' ')[0]!));
    if (!this.isOpen) throw cutShort(undefined, `the line "${MARKS.start}" is missing`);
    if (mark === MARKS.skipped) this.harvest.warn(`The collect script skipped ${rest}`);
    if (mark !== MARKS.end) return;
    this.isOpen = false;
    this.harvest.at = this.receivedAt;
  }

  mustBeClosed(): void {
    if (this.isOpen) throw cutShort(undefined, `the line "${MARKS.end}" is missing`);
  }

  private open(time: number): void {
    this.mustBeClosed();
    this.isOpen = true;
    const received = Date.parse(this.receivedAt);
    // Evidence dated ahead would outrank all that follows it, and never grow stale.
    if (time < received) this.harvest.at = new Date(time).toISOString();
    if (time <= received + CLOCK_SLACK_MS) return;
    this.harvest.warn(
      'The collect script’s time is unreadable or lies ahead, so it was not used. Check that host’s clock.',
    );
  }
}
