import { randomUUID } from 'node:crypto';
import { RunFold, toEvent } from '@/lib/core/carry';
import { readInventory } from '@/lib/core/inventory';
import type { Inventory, Plan, RunEvent, RunProgress, RunReport } from '@/lib/core/model';
import { deferralBackup, type InventorySteps } from './inventory-steps';
import type { JournalFile } from './journal-file';

type Unstamped<Report> = Report extends unknown ? Omit<Report, 'id' | 'at'> : never;
export type NewReport = Unstamped<RunReport>;

/** Where the run stands: what the server has recorded, then what only the journal has. */
export class Ledger {
  /** The server's events, in its order. */
  readonly recorded: RunEvent[] = [];
  private readonly judged = new Map<string, RunEvent>();
  private known: RunProgress | undefined;

  constructor(
    private readonly plan: Plan,
    readonly journal: JournalFile,
    private readonly inventory: InventorySteps,
  ) {}

  private inventoryFor(report: RunReport, progress: RunProgress): Inventory | undefined {
    if (report.type !== 'hosts-deferred') return undefined;
    const backup = this.inventory.folder.backup(deferralBackup(`defer:${report.id}`));
    return readInventory(backup ?? this.inventory.read(progress));
  }

  private judge(report: RunReport, progress: RunProgress): RunEvent {
    const event =
      this.judged.get(report.id) ??
      toEvent(this.plan, progress, report, this.inventoryFor(report, progress));
    this.judged.set(report.id, event);
    return event;
  }

  get progress(): RunProgress {
    if (this.known) return this.known;
    const fold = new RunFold(this.plan);
    for (const event of this.recorded) fold.apply(event);
    const seen = new Set(this.recorded.map(({ id }) => id));
    for (const report of this.journal.reports) {
      if (report.type !== 'log' && !seen.has(report.id))
        fold.apply(this.judge(report, fold.progress));
    }
    return (this.known = fold.progress);
  }

  /** A report that cannot be judged is refused before it is written. */
  record(unstamped: NewReport): void {
    const report = { id: randomUUID(), at: new Date().toISOString(), ...unstamped } as RunReport;
    if (report.type !== 'log') {
      this.judge(report, this.progress);
      this.known = undefined;
    }
    this.journal.append(report);
  }

  receive(events: readonly RunEvent[]): void {
    this.recorded.push(...events);
    if (events.length > 0) this.known = undefined;
  }
}
