import type { User } from '@/lib/contract/accounts';
import type { EventBatch, RunFeed } from '@/lib/contract/runs';
import {
  controllerInventory,
  findStep,
  reportGate,
  secondPersonGate,
  toEvent,
} from '@/lib/core/carry';
import type { Inventory, RunEvent, RunReport, RunSource } from '@/lib/core/model';
import { audit } from '../audit';
import { loadChange, passGate } from '../changes/store';
import { db, type Transaction } from '../db/client';
import { runInventories } from './inventories';
import { feedOf, refuseLeased, renewLease } from './lease';
import { storableEvent, storableLog, storableOutput } from './output';
import { runSecrets } from './secrets';
import { append, loadRun, refusal, refuseEnded, withRun, type LoadedRun } from './store';

/** What people may say while a runner holds the run. */
const BESIDE_A_RUNNER: RunReport['type'][] = ['go', 'paused', 'resumed', 'note'];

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
  run: LoadedRun,
  reports: readonly RunReport[],
): Promise<RunReport[]> {
  const stored = await tx.$queryRaw<{ eventId: string; type: string; stepId: string | null }[]>`
    SELECT "eventId", "type", "stepId" FROM "RunEvent"
    WHERE "runId" = ${run.row.id} AND "eventId" = ANY(${reports.map(({ id }) => id)}::text[])`;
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

export async function recordReport(
  tx: Transaction,
  run: LoadedRun,
  user: User,
  source: RunSource,
  report: RunReport,
): Promise<void> {
  const secrets = await runSecrets(tx, run);
  const inventory = await inventoryFor(tx, run, report);
  const event = storableEvent(toEvent(run.plan, run.progress, report, inventory), secrets);
  let output: string | undefined;
  if (report.type === 'log')
    output = await storableLog(tx, run.row.id, report.step, report.text, secrets);
  if (report.type === 'step-finished') output = storableOutput(report.output, secrets);
  await append(tx, run, { user, source }, event, output);
  await auditEvent(tx, run, user, event);
}

export function addEvents(
  user: User,
  changeId: string,
  { holder, events, after }: EventBatch,
): Promise<RunFeed> {
  const refused = 'That was not recorded.';
  return withRun(changeId, async (tx, run) => {
    const reports = await unseenReports(tx, run, events);
    if (reports.length > 0) refuseEnded(run);
    if (holder !== undefined && !run.row.endedAt) await renewLease(tx, run, user, holder);

    for (const report of reports) {
      if (holder !== undefined) {
        if (report.type === 'go') passGate(refused, secondPersonGate(run, report.step, user.id));
        await recordReport(tx, run, user, 'runner', report);
        continue;
      }
      if (!BESIDE_A_RUNNER.includes(report.type)) refuseLeased(run);
      passGate(refused, reportGate(run, report, user.id));
      // A browser's clock is not trusted, and what it reports happens now.
      await recordReport(tx, run, user, 'browser', { ...report, at: new Date().toISOString() });
    }
    return feedOf(run, after);
  });
}

export async function getFeed(changeId: string, after: number): Promise<RunFeed> {
  return feedOf(await loadRun(db(), await loadChange(changeId)), after);
}
