// In a guided run, checks that follow one another on one machine take one paste.
import { MASK } from '../../inventory';
import type { Plan, RunProgress, RunReport, StepProgress } from '../../model';
import { markedPart, markedScript, type Check } from '../judge/marks';
import { findStep } from './steps';

export interface CheckBlock {
  checks: Check[];
  command: string;
}

/** Undefined for a step that must be taken by itself. */
function machineOf({ step, awaitsGo }: StepProgress): string | undefined {
  if (step.kind !== 'check' || awaitsGo || step.command.includes(MASK)) return undefined;
  const { where } = step;
  if (where.on === 'controller') return 'controller';
  return where.on === 'hosts' && where.hosts.length === 1 ? `host ${where.hosts[0]}` : undefined;
}

/** The untried checks from the current step on. A check that has failed stands by itself. */
export function checkBlock(plan: Plan, { steps, current }: RunProgress): CheckBlock | undefined {
  const ahead = steps.slice(current ?? steps.length);
  const machine = ahead[0]?.state === 'pending' ? machineOf(ahead[0]) : undefined;
  if (machine === undefined) return undefined;
  const checks: Check[] = [];
  for (const one of ahead) {
    if (one.step.kind !== 'check' || machineOf(one) !== machine) break;
    if (one.state === 'pending') checks.push(one.step);
  }
  return checks.length > 1 ? { checks, command: markedScript(plan, checks) } : undefined;
}

/** Where a check is given a block's output, its own part is all that is judged and kept. */
export function withOwnPart(plan: Plan, progress: RunProgress, report: RunReport): RunReport {
  if (report.type !== 'step-finished') return report;
  const step = findStep(progress, report.step)?.step;
  const part = step?.kind === 'check' ? markedPart(plan, step, report.output) : undefined;
  return part
    ? { ...report, output: part.output, exitCode: report.exitCode || part.exitCode }
    : report;
}
