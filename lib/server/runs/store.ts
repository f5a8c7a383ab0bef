import { randomUUID } from 'node:crypto';
import type { Person } from '@/lib/contract/common';
import { endedRun, RunFold, type EndedRun, type RunState } from '@/lib/core/carry';
import {
  runEventSchema,
  type Plan,
  type RecordedEvent,
  type RunEvent,
  type RunSource,
} from '@/lib/core/model';
import { PERSON, type Subject } from '../audit';
import { withChange, type ChangeRow } from '../changes/store';
import { submittedPlan } from '../changes/stored-plans';
import type { Transaction } from '../db/client';
import type { Prisma } from '../db/generated/client';
import { Refusal, found } from '../errors';

type RunRow = Prisma.RunGetPayload<{ include: { lease: true } }>;

export interface LoadedRun extends RunState {
  row: RunRow;
  change: ChangeRow;
  /** Without logs. */
  events: RecordedEvent[];
  fold: RunFold;
  /** Of the newest event, logs included. */
  sequence: number;
  subject: Subject;
}

/** What a run is of. It is known before the run starts. */
export interface RunBasis {
  row: Pick<RunRow, 'planRevisionId'>;
  plan: Plan;
}

export interface Writer {
  user: Person;
  source: RunSource;
}

async function newestSequence(tx: Transaction, runId: string): Promise<number> {
  const { _max } = await tx.runEvent.aggregate({ where: { runId }, _max: { sequence: true } });
  return _max.sequence ?? 0;
}

export async function findRun(tx: Transaction, change: ChangeRow): Promise<LoadedRun | null> {
  const row = await tx.run.findUnique({
    where: { changeId: change.id },
    include: { lease: true, planRevision: { select: { number: true } } },
  });
  if (!row) return null;
  // Read first and used as a bound, so that a reader without the lock skips no event.
  const sequence = await newestSequence(tx, row.id);
  const rows = await tx.runEvent.findMany({
    where: { runId: row.id, type: { not: 'log' }, sequence: { lte: sequence } },
    orderBy: { sequence: 'asc' },
    select: { sequence: true, source: true, body: true, actor: PERSON },
  });
  const events = rows.map(({ body, ...rest }) => ({
    ...rest,
    event: runEventSchema.parse(JSON.parse(body)),
  }));
  const plan = await submittedPlan(change.id, row.planRevision.number, tx);
  const fold = new RunFold(plan);
  for (const { event } of events) fold.apply(event);
  const subject = { clusterId: change.clusterId, changeId: change.id };
  return { row, change, plan, events, fold, progress: fold.progress, sequence, subject };
}

export async function loadRun(tx: Transaction, change: ChangeRow): Promise<LoadedRun> {
  return found(await findRun(tx, change), 'run: this change has not been started');
}

/** Runs `work` in one transaction, while nothing else writes to the run or its cluster. */
export function withRun<T>(
  changeId: string,
  work: (tx: Transaction, run: LoadedRun) => Promise<T>,
): Promise<T> {
  return withChange(changeId, async (tx, change) => work(tx, await loadRun(tx, change)));
}

export function endOf({ plan, progress, events }: LoadedRun): EndedRun | undefined {
  return endedRun(
    plan,
    progress,
    events.map(({ event }) => event),
  );
}

export function refusal(code: string, cause: string): Refusal {
  return new Refusal('conflict', 'The run was not changed.', [{ code, cause }]);
}

export function refuseEnded({ progress: { status } }: LoadedRun): void {
  if (status === 'closed' || status === 'abandoned')
    throw refusal('run-ended', `This run has been ${status}.`);
}

/** What an event of the server's own begins with. */
export function stamp(): { id: string; at: string } {
  return { id: randomUUID(), at: new Date().toISOString() };
}

/** An event that `run` has moved on by, and that is yet to be stored. */
export interface EventRow {
  sequence: number;
  eventId: string;
  type: string;
  stepId?: string;
  body: string;
  /** Masked, sealed, and in Base64. */
  output?: string;
}

export function advance(
  run: LoadedRun,
  { user, source }: Writer,
  event: RunEvent,
  output?: string,
): EventRow {
  const sequence = ++run.sequence;
  if (event.type !== 'log') {
    run.events.push({ sequence, source, actor: { id: user.id, name: user.name }, event });
    run.fold.apply(event);
  }
  const stepId = 'step' in event ? event.step : undefined;
  const body = JSON.stringify(event);
  return { sequence, eventId: event.id, type: event.type, stepId, body, output };
}

/** One statement, however many rows: `createMany` takes seconds to build one for a long journal. */
export async function storeEvents(
  tx: Transaction,
  run: LoadedRun,
  { user, source }: Writer,
  rows: EventRow[],
): Promise<void> {
  if (rows.length === 0) return;
  await tx.$executeRaw`
    INSERT INTO "RunEvent" ("runId", source, "actorId", sequence, "eventId", type, "stepId", body, output)
    SELECT ${run.row.id}, ${source}::"RunSource", ${user.id},
      sequence, "eventId", type, "stepId", body, decode(output, 'base64')
    FROM json_to_recordset(${JSON.stringify(rows)}::json)
      AS (sequence int, "eventId" text, type text, "stepId" text, body text, output text)`;
}

/** Stores one of the server's own events, and moves `run` on by it. */
export function append(
  tx: Transaction,
  run: LoadedRun,
  writer: Writer,
  event: RunEvent,
): Promise<void> {
  return storeEvents(tx, run, writer, [advance(run, writer, event)]);
}
