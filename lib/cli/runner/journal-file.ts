import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { journalLine, readJournal } from '@/lib/core/carry';
import { InputError, locate, type RunReport } from '@/lib/core/model';
import { replaceFile } from './durable';

/** Each report is on the disk before the runner acts on it. It is also the buffer for the server. */
export class JournalFile {
  readonly path: string;
  readonly reports: RunReport[] = [];
  private isTorn = false;

  constructor(
    private readonly folder: string,
    private readonly digest: string,
  ) {
    this.path = join(folder, 'journal.jsonl');
    if (!existsSync(this.path)) return;
    try {
      const text = readFileSync(this.path, 'utf8');
      const { header, reports } = readJournal(text);
      if (header.digest !== digest)
        throw new InputError({ cause: 'this is another plan’s journal' });
      this.reports = reports;
      this.isTorn = !text.endsWith('\n');
    } catch (error) {
      throw locate(error, { file: this.path });
    }
  }

  append(report: RunReport): void {
    if (this.isTorn || !existsSync(this.path)) {
      const header = { journal: 'quorate-run', formatVersion: 1, digest: this.digest } as const;
      replaceFile(this.path, [header, ...this.reports].map(journalLine).join(''));
      this.isTorn = false;
    }
    appendFileSync(this.path, journalLine(report), { flush: report.type !== 'log' });
    this.reports.push(report);
  }

  /** Names this runner to the server, so that it gets its lease back at once after a crash. */
  holder(): string {
    const path = join(this.folder, 'holder');
    if (!existsSync(path)) replaceFile(path, randomUUID());
    return readFileSync(path, 'utf8').trim();
  }

  /** How many reports the server has. Too low a count only sends some again. */
  get sent(): number {
    const path = join(this.folder, 'sent');
    const count = existsSync(path) ? Number(readFileSync(path, 'utf8')) : 0;
    return Number.isInteger(count) && count <= this.reports.length ? count : 0;
  }

  set sent(count: number) {
    replaceFile(join(this.folder, 'sent'), String(count));
  }
}
