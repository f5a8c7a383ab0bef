import { setImmediate } from 'node:timers/promises';
import type { User } from '@/lib/contract/accounts';
import type { EventBatch, RunFeed } from '@/lib/contract/runs';
import {
  controllerInventory,
  findStep,
  reportGate,
  secondPersonGate,
  toEvent,
  withOwnPart,
} from '@/lib/core/carry';
import type { Inventory, RunEvent, RunReport, RunSource } from '@/lib/core/model';
import { audit } from '../audit';
import { loadChange, passGate } from '../changes/store';
import { db, type Transaction } from '../db/client';
import { runInventories } from './inventories';
import { feedOf, refuseLeased, renewLease } from './lease';
import { sealOutputs, storableEvent } from './output';
import { runSecrets } from './secrets';
import {
  advance,
  loadRun,
  refusal,
  refuseEnded,
  storeEvents,
  withRun,
  type EventRow,
  type LoadedRun,
} from './store';

/** What people may say while a runner holds the run. */
const BESIDE_A_RUNNER: RunReport['type'][] = ['go', 'paused', 'resumed', 'stop-asked', 'note'];

const AUDITED: Partial<Record<RunEvent['type'], `run.${string}`>> = {
  'step-failed': 'run.failed',
  'step-overridden': 'run.overridden',
  'hosts-deferred': 'run.deferred',
  go: 'run.go',
  paused: 'run.paused',
  resumed: 'run.resumed',
};

async function auditEvent(
  tx: Transaction,
  run: LoadedRun,
  user: User,
  event: RunEvent,
): Promise<void> {
  const failure =
    event.type === 'step-finished' && event.verdict.state === 'failed' ? event.verdict : undefined;
  const action = failure ? 'run.failed' : AUDITED[event.type];
  if (!action) return;
  const target = 'step' in event && event.step ? findStep(run.progress, event.step) : undefined;
  const reason = failure?.result.summary ?? ('reason' in event ? event.reason : undefined);
  await audit(tx, user, action, run.subject, {
    revision: run.change.revision,
    ...(target && { step: target.number ?? 0, title: target.step.title }),
    ...(event.type === 'hosts-deferred' && { hosts: event.hosts.join(', ') }),
    // jsonb refuses both a NUL and half of a surrogate pair.
    ...(reason && { reason: reason.replace(/[\0\p{Cs}]/gu, '') }),
  });
}

async function inventoryFor(
  tx: Transaction,
  run: LoadedRun,
  report: RunReport,
): Promise<Inventory | undefined> {
  const isPastedEdit =
    report.type === 'step-finished' &&
    report.checksum === undefined &&
    findStep(run.progress, report.step)?.step.kind === 'inventory';
  if (!isPastedEdit && report.type !== 'hosts-deferred') return undefined;
  const inventories = await runInventories(tx, run);
  const planned = isPastedEdit ? inventories.steps.get(report.step) : undefined;
  return planned ?? controllerInventory(run.progress, inventories);
}

/** Those that are not stored yet. An id that comes back as another event is a writer's fault. */
export async function unseenReports(
  tx: Transaction,
  changeId: string,
  reports: readonly RunReport[],
): Promise<RunReport[]> {
  const stored = await tx.$queryRaw<{ eventId: string; type: string; stepId: string | null }[]>`
    SELECT "eventId", "type", "stepId" FROM "RunEvent"
    WHERE "runId" = (SELECT id FROM "Run" WHERE "changeId" = ${changeId})
      AND "eventId" = ANY(string_to_array(${reports.map(({ id }) => id).join(' ')}, ' '))`;
  const seen = new Map(
    stored.map(({ eventId, type, stepId }) => [eventId, `${type} ${stepId ?? ''}`]),
  );
  return reports.filter((report) => {
    const what = `${report.type} ${('step' in report && report.step) || ''}`;
    const before = seen.get(report.id);
    if (before !== undefined && before !== what)
      throw refusal('id-reused', `The id ${report.id} already stands for another event.`);
    seen.set(report.id, what);
    return before === undefined;
  });
}

interface Recording {
  user: User;
  source: RunSource;
  /** From `sealOutputs`, where that was done before the cluster was locked. */
  outputs?: Map<string, string>;
  /** Throws where a report is not allowed after those before it. */
  gate?(report: RunReport): void;
}

/** Judges the reports in their order, and stores them together. Logs cost no query of their own. */
export async function recordReports(
  tx: Transaction,
  run: LoadedRun,
  reports: readonly RunReport[],
  recording: Recording,
): Promise<void> {
  const secrets = await runSecrets(tx, run);
  const outputs = recording.outputs ?? (await sealOutputs(tx, run.row.id, reports, secrets));
  const rows: EventRow[] = [];
  for (const report of reports) {
    recording.gate?.(report);
    const inventory = await inventoryFor(tx, run, report);
    const event = storableEvent(toEvent(run.plan, run.progress, report, inventory), secrets);
    rows.push(advance(run, recording, event, outputs.get(report.id)));
    await auditEvent(tx, run, recording.user, event);
    if (report.type !== 'log') await setImmediate();
  }
  await storeEvents(tx, run, recording, rows);
}

export const NOT_RECORDED = 'That was not recorded.';

function recordByHand(
  tx: Transaction,
  run: LoadedRun,
  user: User,
  reports: RunReport[],
): Promise<void> {
  // A browser's clock is not trusted, and what it reports happens now.
  const at = new Date().toISOString();
  const own = reports.map((report) => withOwnPart(run.plan, run.progress, { ...report, at }));
  function gate(report: RunReport): void {
    if (!BESIDE_A_RUNNER.includes(report.type)) refuseLeased(run);
    passGate(NOT_RECORDED, reportGate(run, report, user.id));
  }
  return recordReports(tx, run, own, { user, source: 'browser', gate });
}

function recordByRunner(
  tx: Transaction,
  run: LoadedRun,
  user: User,
  reports: RunReport[],
): Promise<void> {
  function gate(report: RunReport): void {
    if (report.type === 'go') passGate(NOT_RECORDED, secondPersonGate(run, report.step, user.id));
  }
  return recordReports(tx, run, reports, { user, source: 'runner', gate });
}

export function addEvents(
  user: User,
  changeId: string,
  { holder, events, after }: EventBatch,
): Promise<RunFeed> {
  return withRun(changeId, async (tx, run) => {
    const reports = await unseenReports(tx, changeId, events);
    if (reports.length > 0) refuseEnded(run);
    if (holder !== undefined && !run.row.endedAt) await renewLease(tx, run, user, holder);
    const record = holder === undefined ? recordByHand : recordByRunner;
    if (reports.length > 0) await record(tx, run, user, reports);
    return feedOf(run, after);
  });
}

export async function getFeed(changeId: string, after: number): Promise<RunFeed> {
  return feedOf(await loadRun(db(), await loadChange(changeId)), after);
}
