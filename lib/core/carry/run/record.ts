import { encodeFile, sha256Hex } from '../../inventory';
import {
  counted,
  InputError,
  listed,
  type Inventory,
  type Plan,
  type RunEvent,
  type RunProgress,
  type RunReport,
} from '../../model';
import { deferrableHosts, deferralOf } from './deferral';
import { judgeFinish } from './judge';
import { findStep } from './steps';
import { wavesOf } from './waves';

export function hostsFileDigest({ source }: Inventory): string {
  return sha256Hex(encodeFile(source.files.find(({ path }) => path === source.hostsFile)!));
}

/** A stop after a wave that is past is a stop after the one in progress. */
function refuseStop(progress: RunProgress, afterWave: number | null): void {
  const last = wavesOf(progress).at(-1)?.number ?? 0;
  if (afterWave === null || afterWave < last) return;
  const waves = last === 0 ? 'no waves' : counted(last, 'wave');
  throw new InputError({ cause: `This plan has ${waves}, so none follows wave ${afterWave}.` });
}

/**
 * Judges a report. Its output is left out, for the caller to keep.
 * `inventory` is the controller's as planned: before a deferral, or after an inventory step.
 */
export function toEvent(
  plan: Plan,
  progress: RunProgress,
  report: RunReport,
  inventory?: Inventory,
): RunEvent {
  if (report.type === 'hosts-deferred') {
    const hosts = [...new Set(report.hosts)];
    const allowed = new Set(deferrableHosts(plan, progress));
    const refused = hosts.filter((host) => !allowed.has(host));
    if (refused.length > 0 || !inventory) {
      throw new InputError({
        cause: `${listed(refused.length > 0 ? refused : hosts)} cannot be deferred. Only joining workers can, once the plan’s last inventory edit is made, and not a canary that others wait for. Abandon the run instead: the inventory follows what happened.`,
      });
    }
    return { ...report, hosts, deferral: deferralOf(plan, inventory, hosts) };
  }
  if (report.type === 'stop-asked') refuseStop(progress, report.afterWave);
  if (!('step' in report) || report.step === undefined) return report as RunEvent;

  const target = findStep(progress, report.step);
  if (!target) throw new InputError({ cause: `This plan has no step "${report.step}".` });
  if (report.type === 'log')
    return { id: report.id, at: report.at, type: 'log', step: report.step };
  if (report.type !== 'step-finished') return report;
  const { output, ...rest } = report;
  const verdict = judgeFinish(plan, target, report, inventory && hostsFileDigest(inventory));
  return { ...rest, verdict, hasOutput: output.trim() !== '' };
}
