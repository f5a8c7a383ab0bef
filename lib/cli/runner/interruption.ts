import { setTimeout as sleep } from 'node:timers/promises';
import { Stop } from '../stop';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Turns Ctrl-C into an orderly stop, so that the journal says what was cut off. */
export class Interruption {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private readonly onSignal = (name: string): void => this.controller.abort(name);

  constructor() {
    // Only the first is caught: a second Ctrl-C ends the runner at once.
    for (const name of SIGNALS) process.once(name, this.onSignal);
  }

  check(): void {
    if (this.signal.aborted) throw new Stop('Interrupted. The same command resumes the run.');
  }

  async pause(milliseconds: number): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.signal }).catch(() => undefined);
    this.check();
  }

  close(): void {
    for (const name of SIGNALS) process.off(name, this.onSignal);
  }
}
