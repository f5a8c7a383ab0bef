import type { User } from '@/lib/contract/accounts';
import type { BlockReceipt } from '@/lib/contract/runs';
import { checkBlock, markedPart, reportGate } from '@/lib/core/carry';
import { InputError, type ReportOf } from '@/lib/core/model';
import { passGate } from '../changes/store';
import { NOT_RECORDED, recordReports } from './events';
import { refuseLeased } from './lease';
import { refusal, refuseEnded, stamp, withRun } from './store';

/** Records each check of the current block whose output is whole in the paste, pass or not. */
export function pasteBlock(user: User, changeId: string, paste: string): Promise<BlockReceipt> {
  return withRun(changeId, async (tx, run) => {
    refuseEnded(run);
    refuseLeased(run);
    const checks = checkBlock(run.plan, run.progress)?.checks;
    if (!checks) throw refusal('out-of-turn', 'The run is not at a block of checks.');
    // No hold stands within a block, so what allows its first check allows them all.
    const turn = { ...stamp(), type: 'step-started', step: checks[0]!.id } as const;
    passGate(NOT_RECORDED, reportGate(run, turn, user.id));

    const reports: ReportOf<'step-finished'>[] = [];
    const unread: string[] = [];
    for (const check of checks) {
      const part = markedPart(run.plan, check, paste);
      if (part)
        reports.push({ ...stamp(), at: turn.at, type: 'step-finished', step: check.id, ...part });
      else unread.push(check.id);
    }
    if (reports.length === 0) {
      throw new InputError({
        cause:
          'This holds the whole output of none of these checks. Run the block above, and paste all that it prints, with its “== quorate-check” lines.',
      });
    }
    await recordReports(tx, run, reports, { user, source: 'browser' });
    return { unread };
  });
}
