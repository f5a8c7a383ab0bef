import { runFeedSchema, type RunFeed as Feed } from '@/lib/contract/runs';
import type { RunReport } from '@/lib/core/model';
import type { RemoteChange } from '../remote/remote-change';
import type { Ledger } from './ledger';

const MOST_REPORTS = 500;
const MOST_BYTES = 500_000;

/** The first of `reports` that fit in one request, and always at least one. */
function batchOf(reports: readonly RunReport[]): RunReport[] {
  let size = 0;
  const overflow = reports.findIndex(
    (report, index) =>
      index === MOST_REPORTS || (size += Buffer.byteLength(JSON.stringify(report))) > MOST_BYTES,
  );
  return reports.slice(0, overflow < 0 ? undefined : Math.max(overflow, 1));
}

/** Sends the journal's new reports, and hands the ledger what others have recorded. */
export class RunFeed {
  private sequence = 0;

  constructor(
    private readonly change: RemoteChange,
    private readonly ledger: Ledger,
  ) {}

  get unsent(): number {
    return this.ledger.journal.reports.length - this.ledger.journal.sent;
  }

  async call(method: string, path: string, body?: object): Promise<Feed> {
    const after = this.sequence;
    const url = `${this.change.path}/run${path}${body ? '' : `?after=${after}`}`;
    const json = body && { ...body, after };
    const feed = await this.change.dashboard.ask(method, url, runFeedSchema, { json });
    const fresh = feed.events.filter(({ sequence }) => sequence > this.sequence);
    this.ledger.receive(fresh.map(({ event }) => event));
    this.sequence = Math.max(this.sequence, feed.sequence);
    return feed;
  }

  /** An empty batch still renews the lease. One that is sent twice is stored once. */
  async send(holder: string): Promise<void> {
    const { journal } = this.ledger;
    do {
      const { sent } = journal;
      const events = batchOf(journal.reports.slice(sent));
      await this.call('POST', '/events', { holder, events });
      if (events.length > 0) journal.sent = sent + events.length;
    } while (this.unsent > 0);
  }
}
