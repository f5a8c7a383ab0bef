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
import { readPlan } from '@/lib/core/plan';
import { PERSON, type Subject } from '../audit';
import { withChange, type ChangeRow } from '../changes/store';
import type { Transaction } from '../db/client';
import type { Prisma } from '../db/generated/client';
import { seal } from '../encryption';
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

export interface Writer {
  user: Person;
  source: RunSource;
}

// A revision never changes, and a running change reads its own with every batch.
let lastPlan: { revisionId: string; plan: Plan } | undefined;

async function planOf(tx: Transaction, revisionId: string): Promise<Plan> {
  if (lastPlan?.revisionId === revisionId) return lastPlan.plan;
  const where = { id: revisionId };
  const { text } = await tx.planRevision.findUniqueOrThrow({ where, select: { text: true } });
  lastPlan = { revisionId, plan: readPlan(text) };
  return lastPlan.plan;
}

async function newestSequence(tx: Transaction, runId: string): Promise<number> {
  const { _max } = await tx.runEvent.aggregate({ where: { runId }, _max: { sequence: true } });
  return _max.sequence ?? 0;
}

export async function findRun(tx: Transaction, change: ChangeRow): Promise<LoadedRun | null> {
  const row = await tx.run.findUnique({ where: { changeId: change.id }, include: { lease: true } });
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
  const plan = await planOf(tx, row.planRevisionId);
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

/** Stores the event and moves `run` on by it. `output` is already masked. */
export async function append(
  tx: Transaction,
  run: LoadedRun,
  { user, source }: Writer,
  event: RunEvent,
  output?: string,
): Promise<void> {
  const sequence = ++run.sequence;
  await tx.runEvent.createMany({
    data: {
      runId: run.row.id,
      sequence,
      eventId: event.id,
      type: event.type,
      stepId: 'step' in event ? event.step : undefined,
      body: JSON.stringify(event),
      output: output ? seal(output) : undefined,
      source,
      actorId: user.id,
    },
  });
  if (event.type === 'log') return;
  run.events.push({ sequence, source, actor: { id: user.id, name: user.name }, event });
  run.fold.apply(event);
}
