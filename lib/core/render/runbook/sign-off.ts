import type { Plan } from '../../model';
import type { Block, Section } from '../document';
import { boardNote, facts, stepReference } from '../parts';

export const SIGNATURES: Block = {
  type: 'signatures',
  labels: ['Implementer, date and time', 'Verifier, date and time'],
};

export function signOffSection(plan: Plan): Section {
  const checks = plan.steps.filter(({ phase, kind }) => phase === 'post-check' && kind === 'check');
  const proof =
    checks.length > 0
      ? `Close the change only after a pass in ${stepReference(plan, checks)}. A green recap is no proof.`
      : undefined;
  const blocks = [...facts([['Acceptance', proof], boardNote(plan, 'soak')]), SIGNATURES];
  return { heading: 'Sign-off', keepsTogether: true, blocks };
}
