// Ending a run before its last step.
import { afterOwed, isStopDue, waveJustEnded } from '@/lib/core/carry';
import { print } from '../output';
import { takeStep } from './drive';
import type { Session } from './session';

const FOLLOW_UP = 'Draft the follow-up on the change’s run page.';

/** Offline, the option is all that asks for a stop, so a later sitting without it goes on. */
export function askForStop({ options, ledger, link }: Session): void {
  const { stopAfterWave } = options;
  if (stopAfterWave === ledger.progress.stopAfterWave) return;
  if (stopAfterWave !== undefined || (!link && isStopDue(ledger.progress)))
    ledger.record({ type: 'stop-asked', afterWave: stopAfterWave ?? null });
}

export async function stopBetweenWaves({ ledger, link, interruption }: Session): Promise<void> {
  const stopped = `Stopped after wave ${waveJustEnded(ledger.progress)}.`;
  await link?.end('stop', interruption);
  const next = link
    ? `The cluster is free. ${FOLLOW_UP}`
    : `Without --stop-after-wave the same command goes on. Or upload ${ledger.journal.path} on the change’s run page, and draft the follow-up there.`;
  print(['', stopped, next]);
}

export async function abandon(session: Session): Promise<void> {
  const { ledger, link, options, interruption } = session;
  const after = afterOwed(ledger.progress);
  if (after) await takeStep(session, after);
  if (link) await link.end('abandon', interruption, { reason: options.reason });
  else ledger.record({ type: 'note', text: `To be abandoned: ${options.reason}` });
  const next = link
    ? `The run is abandoned. ${FOLLOW_UP}`
    : `Upload ${ledger.journal.path} on the change’s run page, and abandon the run there.`;
  print(['', next]);
}
