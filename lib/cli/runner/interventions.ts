// What the operator can do about a run that has stopped.
import { currentStep, findStep, retryOffer, stepLabel } from '@/lib/core/carry';
import { InputError } from '@/lib/core/model';
import { Stop } from '../stop';
import { takeStep } from './drive';
import type { Session } from './session';

/** The step is named, so that a command from the shell's history cannot pass a later failure. */
function override({ ledger }: Session, name: string, reason: string): string {
  const target = currentStep(ledger.progress);
  if (!target || ![String(target.number), target.step.id].includes(name)) {
    const where = target ? `it is at ${stepLabel(target).toLowerCase()}` : 'no step is left';
    throw new Stop(`The run is not stopped at step ${name}: ${where}. Leave out --override.`);
  }
  if (target.step.kind === 'inventory') throw new Stop('An inventory edit cannot be overridden.');
  if (!['failed', 'unclear', 'interrupted'].includes(target.state)) {
    throw new Stop(`Step ${name} has not failed, so there is nothing to override.`);
  }
  ledger.record({ type: 'step-overridden', step: target.step.id, reason });
  return target.step.id;
}

function defer({ ledger }: Session, hosts: string[], reason: string): void {
  try {
    ledger.record({ type: 'hosts-deferred', hosts, reason });
  } catch (error) {
    throw error instanceof InputError ? new Stop(error.message) : error;
  }
}

async function retryCheckedStep(session: Session): Promise<void> {
  const { progress } = session.ledger;
  const offer = retryOffer(session.plan, progress);
  if (!offer) throw new Stop('There is no failed step to retry. Leave out --retry.');
  if (offer.step !== currentStep(progress)?.step.id)
    await takeStep(session, findStep(progress, offer.step)!);
}

/** Answers with the `id` of the step that it overrode. */
export async function intervene(session: Session): Promise<string | undefined> {
  const { options } = session;
  if (options.override !== undefined) return override(session, options.override, options.reason!);
  if (options.defer) defer(session, options.defer, options.reason!);
  if (options.retry) await retryCheckedStep(session);
  return undefined;
}
