import type { User } from '@/lib/contract/accounts';
import type { JournalReceipt } from '@/lib/contract/runs';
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
import type { Transaction } from '../db/client';
import { recheckOpenChanges } from '../review/recheck';
import { close } from './ending';
import { recordReport, unseenReports } from './events';
import { refuseLeased } from './lease';
import { openRun } from './start';
import { findRun, refusal, refuseEnded, type LoadedRun } from './store';

const OTHERWISE =
  'If it was run all the same, import the controller’s inventory so that the dashboard knows the truth.';

async function refuseOtherPlan(
  tx: Transaction,
  change: ChangeRow,
  { header }: Journal,
): Promise<void> {
  const revision = await tx.planRevision.findFirst({
    where: { changeId: change.id, digest: header.digest.replaceAll('\0', '') },
    orderBy: { number: 'desc' },
    select: { number: true },
  });
  if (revision?.number === change.revision) return;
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

/** Adds what the dashboard has not seen, and closes the run if that completes it. */
export async function uploadJournal(
  user: User,
  changeId: string,
  text: string,
): Promise<JournalReceipt> {
  const journal = readJournal(text);
  const receipt = await withChange(changeId, async (tx, change) => {
    await refuseOtherPlan(tx, change, journal);
    const run = (await findRun(tx, change)) ?? (await startOffline(tx, change, user, journal));
    const reports = await unseenReports(tx, run, journal.reports);
    const read = { added: reports.length, torn: journal.torn };
    if (reports.length === 0 && run.row.endedAt)
      return { ...read, status: run.progress.status, stillOpen: [] };

    refuseEnded(run);
    refuseLeased(run, { takeOver: true });
    for (const report of reports) await recordReport(tx, run, user, 'journal', report);
    if (reports.length > 0)
      await audit(tx, user, 'run.journal-uploaded', run.subject, { events: reports.length });
    const stillOpen = closeGate(run.progress);
    if (stillOpen.length === 0) await close(tx, run, user, 'journal');
    return { ...read, status: run.progress.status, stillOpen };
  });
  if (receipt.status === 'closed') await recheckOpenChanges((await loadChange(changeId)).clusterId);
  return receipt;
}
