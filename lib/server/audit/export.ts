import { Readable } from 'node:stream';
import Papa from 'papaparse';
import type { AuditEvent } from '@/lib/contract/accounts';
import type { ExportFormat } from '@/lib/contract/audit';
import type { FileReply } from '../api/route';
import { db } from '../db/client';
import { BATCH, linksAt, recordOf } from './chain';
import { EVENT_NAMES, presentEvent, type EventFilter } from './queries';

interface Entry extends AuditEvent {
  position: number;
  hash: string;
  /** What was hashed, so that the file can be checked without Quorate. */
  record: string;
}

async function* batchesOf(event: EventFilter): AsyncGenerator<Entry[]> {
  for (let last = 0n; ;) {
    const rows = await db().auditLink.findMany({
      where: { position: { gt: last }, event },
      orderBy: { position: 'asc' },
      take: BATCH,
      include: { event: { include: EVENT_NAMES } },
    });
    if (rows.length === 0) return;
    const links = await linksAt(rows.map(({ position }) => position));
    const records = new Map(links.map((link) => [link.position, recordOf(link)]));
    yield rows.map(({ position, hash, event }) => ({
      position: Number(position),
      ...presentEvent(event),
      hash,
      record: records.get(position) ?? '',
    }));
    last = rows.at(-1)?.position ?? last;
  }
}

async function* asJson(batches: AsyncIterable<Entry[]>): AsyncGenerator<string> {
  yield '{"formatVersion":1,"events":[';
  let separator = '\n';
  for await (const batch of batches) {
    yield separator + batch.map((entry) => JSON.stringify(entry)).join(',\n');
    separator = ',\n';
  }
  yield '\n]}\n';
}

const COLUMNS: Record<string, (entry: Entry) => string | number | undefined> = {
  position: ({ position }) => position,
  id: ({ id }) => id,
  at: ({ at }) => at,
  actor: ({ actor }) => actor?.name,
  actor_id: ({ actor }) => actor?.id,
  action: ({ action }) => action,
  cluster: ({ cluster }) => cluster?.name,
  change: ({ change }) => change?.number,
  detail: ({ detail }) => JSON.stringify(detail),
  hash: ({ hash }) => hash,
};

/** A spreadsheet that splits at semicolons or tabs ignores the quotes, so those start cells too. */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

function csvLines(rows: (string | number | undefined)[][]): string {
  const inert = rows.map((row) =>
    row.map((cell) => String(cell ?? '').replace(FORMULA_START, "'")),
  );
  return `${Papa.unparse(inert)}\r\n`;
}

async function* asCsv(batches: AsyncIterable<Entry[]>): AsyncGenerator<string> {
  // The byte order mark makes spreadsheets read UTF-8.
  yield `\uFEFF${csvLines([Object.keys(COLUMNS)])}`;
  for await (const batch of batches) {
    yield csvLines(batch.map((entry) => Object.values(COLUMNS).map((cell) => cell(entry))));
  }
}

/** Oldest first, and streamed, so that a long history needs no more memory than a short one. */
export function exportEvents(filter: EventFilter, format: ExportFormat): FileReply {
  const text = (format === 'csv' ? asCsv : asJson)(batchesOf(filter));
  return {
    name: `quorate-audit-${new Date().toISOString().slice(0, 10)}.${format}`,
    type: format === 'csv' ? 'text/csv' : 'application/json',
    content: Readable.toWeb(
      Readable.from(text, { objectMode: false }),
    ) as ReadableStream<Uint8Array>,
  };
}
