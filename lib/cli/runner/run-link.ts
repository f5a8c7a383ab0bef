import { hostname } from 'node:os';
import * as z from 'zod';
import { counted, unmetSchema } from '@/lib/core/model';
import type { CheckedBundle } from '../bundle/load';
import { print, warn } from '../output';
import { Refused, Unreachable } from '../remote/dashboard';
import type { RemoteChange } from '../remote/remote-change';
import { Stop } from '../stop';
import type { Interruption } from './interruption';
import type { Ledger } from './ledger';
import type { RunOptions } from './options';
import { RunFeed } from './run-feed';

const BEAT_MS = 1_000;

/** Only what the runner needs of the page, so that a newer dashboard can add to the rest. */
const pageSchema = z.object({
  digest: z.string().nullable(),
  obstacles: z.array(unmetSchema),
  run: z.object({}).nullable(),
});

/** The runner's hold on a run in the dashboard. The dashboard never calls it. */
export class RunLink {
  readonly pageUrl: string;
  /** Why the dashboard will take no more from this runner. A running step is left to end. */
  refusal: Error | undefined;
  private readonly feed: RunFeed;
  private readonly path: string;
  private isStarted = false;
  private holder: string | undefined;
  private beat: NodeJS.Timeout | undefined;
  private sending: Promise<Unreachable | undefined> | undefined;

  constructor(
    private readonly change: RemoteChange,
    private readonly ledger: Ledger,
    private readonly options: RunOptions,
  ) {
    this.path = `${change.path}/run`;
    this.pageUrl = change.dashboard.address + this.path;
    this.feed = new RunFeed(change, ledger);
  }

  /** The start gate's unmet conditions; for a run under way, what stops this runner joining it. */
  async obstacles({ plan, state }: CheckedBundle): Promise<string[]> {
    const page = await this.change.dashboard.ask('GET', this.path, pageSchema);
    const faults = page.obstacles.map(({ cause }) => cause);
    if (page.digest !== plan.digest) faults.push('The change’s plan has just been replaced.');
    if (this.options.publicKey && state !== 'valid')
      faults.push('You gave a public key, and the plan comes with no signed approval.');
    this.isStarted = page.run !== null;
    if (!this.isStarted) return this.options.abandon ? ['This run has not begun.'] : faults;
    const { status, lease } = await this.feed.call('GET', '/events');
    if (status === 'closed' || status === 'abandoned') faults.push(`This run is ${status}.`);
    if (this.options.dryRun && lease?.alive) faults.push(`${lease.label} holds this run.`);
    return faults;
  }

  async join(digest: string): Promise<void> {
    const { dashboard } = this.change;
    if (!this.isStarted) await dashboard.ask('POST', this.path, pageSchema, { json: { digest } });
    const holder = this.ledger.journal.holder();
    const label = `${process.env.USER ?? 'runner'}@${hostname()}`;
    try {
      await this.feed.call('PUT', '/lease', { holder, label, takeOver: this.options.takeOver });
    } catch (error) {
      if (!(error instanceof Refused) || error.problems[0]?.code !== 'lease-expired') throw error;
      const advice = 'Make sure that it and its Ansible have stopped, then add --take-over.';
      throw new Stop(error.message, [...error.details, advice]);
    }
    this.holder = holder;
    this.beat = setInterval(() => this.sendSoon(), BEAT_MS);
    print([`Run page: ${this.pageUrl}`]);
  }

  sendSoon(): void {
    if (this.refusal) return;
    this.sending ??= this.feed
      .send(this.holder!)
      .then(
        () => undefined,
        (error: Error) => {
          if (error instanceof Unreachable) return error;
          this.refusal = error;
        },
      )
      .finally(() => (this.sending = undefined));
  }

  private async sendNow(): Promise<Unreachable | undefined> {
    await this.sending;
    this.sendSoon();
    return this.sending;
  }

  /** No step begins unless the dashboard has just said that the run is ours and is not paused. */
  async confirm(interruption: Interruption): Promise<void> {
    let lostAt: number | undefined;
    for (let said = ''; ; await interruption.pause(BEAT_MS)) {
      const lost = await this.sendNow();
      if (this.refusal) throw this.refusal;
      if (!lost && this.ledger.progress.status === 'running') return;
      lostAt = lost && (lostAt ?? Date.now());
      if (lostAt && Date.now() - lostAt >= this.options.serverWait * 1000) {
        throw new Stop(lost!.message, ['The same command resumes the run once it answers.']);
      }
      const waiting = lost
        ? `${lost.message} Waiting for it.`
        : 'Paused in the dashboard. Waiting.';
      if (waiting !== said) print([`  ${(said = waiting)}`]);
    }
  }

  async end(
    how: 'close' | 'stop' | 'abandon',
    interruption: Interruption,
    fields = {},
  ): Promise<void> {
    await this.confirm(interruption);
    clearInterval(this.beat);
    await this.sending;
    const json = { holder: this.holder, ...fields };
    await this.change.dashboard.bytes('POST', `${this.path}/${how}`, { json });
    this.holder = undefined;
  }

  /** Sends what is left and gives the lease up, so that people can act in the dashboard. */
  async leave(): Promise<void> {
    clearInterval(this.beat);
    if (this.holder === undefined) return;
    const lost = await this.sendNow();
    if (this.feed.unsent > 0) {
      const kept = counted(this.feed.unsent, 'report');
      warn([`warning: the dashboard lacks ${kept}, kept in ${this.ledger.journal.path}.`]);
    } else if (!lost && !this.refusal) {
      const json = { holder: this.holder };
      // A lease that is not given up runs out by itself.
      await this.change.dashboard
        .bytes('POST', `${this.path}/lease/release`, { json })
        .catch(() => undefined);
    }
  }
}
