import type { Plan } from '../../model';
import type { Block, Section } from '../document';
import { boardNote, facts, stepNumber, tableOf } from './parts';

export function acceptanceSection(plan: Plan): Section {
  const checks = plan.steps.filter(({ phase, kind }) => phase === 'post-check' && kind === 'check');
  const text = 'Close the change only when every post-check has passed. A green recap is no proof.';
  return {
    heading: 'Acceptance',
    blocks: [
      { type: 'paragraph', text },
      ...tableOf(
        ['Post-check', 'Expected', 'Passed'],
        checks.map(({ id, title, expected }) => [
          `${stepNumber(plan, id)}. ${title}`,
          expected,
          '',
        ]),
      ),
    ],
  };
}

export const SIGNATURES: Block = {
  type: 'table',
  head: ['Role', 'Name', 'Date and time', 'Signature'],
  rows: ['Implementer', 'Verifier'].map((role) => [role, '', '', '']),
};

export function signOffSection(plan: Plan): Section {
  return {
    heading: 'Sign-off',
    keepsTogether: true,
    blocks: [facts([boardNote(plan, 'soak'), ['Deviations', ''], ['Outcome', '']]), SIGNATURES],
  };
}
