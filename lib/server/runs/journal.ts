import { setImmediate } from 'node:timers/promises';
import type { User } from '@/lib/contract/accounts';
import { journalParts } from '@/lib/contract/journal-parts';
import type { JournalReceipt, JournalUpload } from '@/lib/contract/runs';
import { closeGate, readJournal, type Journal } from '@/lib/core/carry';
import { InputError } from '@/lib/core/model';
import { audit } from '../audit';
import {
  loadChange,
  passGate,
  setStatus,
  statusOf,
  withChange,
  type ChangeRow,
} from '../changes/store';
import { submittedPlan } from '../changes/stored-plans';
import { db, type Transaction } from '../db/client';
import { recheckOpenChanges } from '../review/recheck';
import { close, stop, stopGate } from './ending';
import { recordReports, unseenReports } from './events';
import { refuseLeased } from './lease';
import { sealOutputs } from './output';
import { runSecrets } from './secrets';
import { openRun } from './start';
import { findRun, refusal, refuseEnded, type LoadedRun } from './store';

const OTHERWISE =
  'If it was run all the same, import the controller’s inventory so that the dashboard knows the truth.';

async function readInParts(text: string): Promise<Journal> {
  const parts: Journal[] = [];
  for (const part of journalParts(text)) {
    parts.push(readJournal(part));
    await setImmediate();
  }
  return { ...parts.at(-1)!, reports: parts.flatMap(({ reports }) => reports) };
}

/** The id of the change's newest revision. A journal of any other plan is refused. */
async function revisionOf(
  tx: Transaction,
  change: ChangeRow,
  { header }: Journal,
): Promise<string> {
  const revision = await tx.planRevision.findFirst({
    where: { changeId: change.id, digest: header.digest.replaceAll('\0', '') },
    orderBy: { number: 'desc' },
    select: { id: true, number: true },
  });
  if (revision?.number === change.revision) return revision.id;
  throw refusal(
    'digest-mismatch',
    revision
      ? `This journal is of revision ${revision.number}, which revision ${change.revision} has replaced. ${OTHERWISE}`
      : 'This journal is of a plan that was not submitted in this change. Upload it to the change that it was run for.',
  );
}

/** The work has been done, so the clock and the evidence no longer decide. The approval still does. */
async function startOffline(
  tx: Transaction,
  change: ChangeRow,
  user: User,
  journal: Journal,
): Promise<LoadedRun> {
  const first = journal.reports[0];
  if (!first) throw new InputError({ cause: 'This journal holds no event: nothing was run.' });
  const other = await tx.run.findFirst({
    where: { clusterId: change.clusterId, endedAt: null },
    select: { change: { select: { title: true } } },
  });
  passGate('The journal was not taken.', [
    ...(statusOf(change) === 'approved'
      ? []
      : [
          {
            code: 'not-approved',
            cause: `This change is ${statusOf(change).replace('-', ' ')}, and only an approved one can be run. ${OTHERWISE}`,
          },
        ]),
    ...(other
      ? [
          {
            code: 'cluster-busy',
            cause: `“${other.change.title}” is running on this cluster. Upload the journal when it has ended.`,
          },
        ]
      : []),
  ]);
  await setStatus(tx, change.id, 'running');
  return openRun(tx, change, user, first.at);
}

/** Masking is most of the work, and is done with no lock or connection held. */
async function sealUnseen(change: ChangeRow, journal: Journal): Promise<Map<string, string>> {
  const planRevisionId = await revisionOf(db(), change, journal);
  const plan = await submittedPlan(change.id, change.revision);
  const secrets = await runSecrets(db(), { row: { planRevisionId }, plan });
  const run = await db().run.findUnique({ where: { changeId: change.id }, select: { id: true } });
  const reports = await unseenReports(db(), change.id, journal.reports);
  return sealOutputs(db(), run?.id, reports, secrets);
}

/** Adds what the dashboard has not seen, and closes the run if that completes it. */
export async function uploadJournal(
  user: User,
  changeId: string,
  { text, more }: JournalUpload,
): Promise<JournalReceipt> {
  const journal = await readInParts(text);
  const asFound = await loadChange(changeId);
  const outputs = await sealUnseen(asFound, journal);
  const receipt = await withChange(changeId, async (tx, change) => {
    // Another revision may have been submitted meanwhile.
    await revisionOf(tx, change, journal);
    const run = (await findRun(tx, change)) ?? (await startOffline(tx, change, user, journal));
    const reports = await unseenReports(tx, changeId, journal.reports);
    const read = { added: reports.length, torn: journal.torn };
    if (reports.length === 0 && run.row.endedAt)
      return { ...read, status: run.progress.status, stillOpen: [] };

    refuseEnded(run);
    refuseLeased(run, { takeOver: true });
    await recordReports(tx, run, reports, { user, source: 'journal', outputs });
    if (reports.length > 0)
      await audit(tx, user, 'run.journal-uploaded', run.subject, { events: reports.length });
    const stillOpen = closeGate(run.progress);
    if (stillOpen.length === 0 && !more) await close(tx, run, user, 'journal');
    else if (!more && stopGate(run).length === 0) await stop(tx, run, user, 'journal');
    return { ...read, status: run.progress.status, stillOpen };
  });
  const hasClosed = receipt.status === 'closed' && asFound.status !== 'done';
  if (hasClosed) await recheckOpenChanges(asFound.clusterId);
  return receipt;
}
