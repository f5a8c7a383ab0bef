import type { Draft, DraftStep } from '@/lib/contract/draft';
import { typedSecretIn } from '@/lib/core/model';

function textsOf(step: DraftStep): (string | undefined)[] {
  if (step.type === 'hosts') return [];
  if (step.type === 'generated') return Object.values({ ...step.edit, was: '' });
  return [
    step.title,
    ...(step.type === 'run' ? [step.run] : []),
    ...Object.values(step.notes ?? {}),
  ];
}

/** How many of the commands and notes, which are stored as typed, seem to hold a secret. */
export function typedSecrets({
  title,
  description,
  board,
  operations,
  waves,
  steps,
}: Draft): number {
  const texts = [
    ...[title, description, ...Object.values(board)],
    ...operations.flatMap((one) => (one.type === 'maintain' ? [one.run, one.manual] : [])),
    ...[waves.gate.run, waves.before.run, waves.after.run],
    ...(steps ?? []).flatMap(textsOf),
  ];
  return texts.filter((text) => text && typedSecretIn(text)).length;
}
