import type { User } from '@/lib/contract/accounts';
import { changeLabel } from '@/lib/contract/changes';
import { findStep } from '@/lib/core/carry';
import { readEvidence } from '@/lib/core/evidence';
import { InputError, type EventOf } from '@/lib/core/model';
import type { Transaction } from '../db/client';
import { storeEvidence } from '../evidence/commands';
import { getOutput } from './output';
import type { LoadedRun } from './store';

interface Look {
  sequence: number;
  command: string;
  event: EventOf<'step-finished'>;
}

/** The checks that listed every Node or member, and that nothing has run after. */
function lastLooks({ events, progress }: LoadedRun): Look[] {
  let looks: Look[] = [];
  for (const { sequence, event } of events) {
    const step = 'step' in event && event.step ? findStep(progress, event.step)?.step : undefined;
    if (step?.kind === 'playbook' || step?.kind === 'command') looks = [];
    if (step?.kind !== 'check' || event.type !== 'step-finished') continue;
    const { type } = step.expectation;
    const isListing =
      type === 'nodes'
        ? step.phase === 'post-check'
        : type === 'etcd-members' || type === 'etcd-health';
    if (isListing && event.verdict.state === 'passed')
      looks.push({ sequence, command: step.command, event });
  }
  return looks;
}

/** When a run closes, its post-checks are the newest evidence of the cluster. */
export async function keepAsEvidence(tx: Transaction, run: LoadedRun, user: User): Promise<void> {
  const { id, number, clusterId } = run.change;
  const source = `Post-checks of ${changeLabel(number)}`;
  for (const { sequence, command, event } of lastLooks(run)) {
    const { text } = await getOutput(id, String(sequence), tx);
    const content = `$ ${command.split(' &&')[0]}\n${text}`;
    const at = new Date(Math.min(Date.parse(event.at), Date.now())).toISOString();
    try {
      await storeEvidence(tx, user, clusterId, readEvidence({ content, file: source, at }), source);
    } catch (error) {
      // The run is closed whether or not its output also serves as evidence.
      if (!(error instanceof InputError)) throw error;
    }
  }
}
