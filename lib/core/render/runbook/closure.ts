import type { Plan } from '../../model/plan';
import type { Section } from '../document';
import { boardNote, facts, stepNumber, tableOf } from './parts';

export function closureSection(plan: Plan): Section {
  const checks = plan.steps.filter(({ phase, kind }) => phase === 'post-check' && kind === 'check');
  const text = 'Close the change only when every post-check has passed. A green recap is no proof.';
  return {
    heading: 'Acceptance and sign-off',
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
      facts([boardNote(plan, 'soak'), ['Deviations', ''], ['Outcome', '']]),
      ...tableOf(
        ['Role', 'Name', 'Date and time', 'Signature'],
        ['Implementer', 'Verifier'].map((role) => [role, '', '', '']),
      ),
    ],
  };
}
