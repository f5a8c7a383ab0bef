import { expect, it, vi } from 'vitest';
import { draftSchema } from '@/lib/contract/draft';
import { generatedEntry } from '@/lib/contract/draft-steps';
import { editSteps, entriesOf, shownCommand, withEdit } from './step-entries';

const entry = generatedEntry({ id: 'join:w4', title: 'Join w4' });

it('writes only what was edited, and nothing once that is taken back', () => {
  const edited = withEdit(entry, { run: 'scale w4 -v', was: 'scale w4', why: '' });
  expect(edited).toEqual({ ...entry, edit: { run: 'scale w4 -v', was: 'scale w4' } });
  expect(withEdit(edited, { run: 'scale w4' })).toEqual(entry);
  expect(withEdit(entry, { hold: 'Ask first' }).edit).toEqual({ hold: 'Ask first' });
});

it('shows an edited command as it is planned now', () => {
  expect(shownCommand({ run: 'scale w4 -v', was: 'scale w4' }, 'scale w4,w5')).toEqual({
    run: 'scale w4,w5 -v',
    was: 'scale w4,w5',
  });
});

it('shows the list as it follows the operations, and saves it for those', () => {
  const draft = draftSchema.parse({
    operations: [{ key: 'add', type: 'add' }],
    steps: [{ ...entry, edit: { why: 'Mine' } }],
    stepsWrittenFor: ['join:w4'],
  });
  const generatedOrder = ['join:w5', 'nodes:w5'];
  const editor = { draft, planned: { generatedOrder }, edit: vi.fn() };
  const steps = entriesOf(editor);
  expect(steps).toMatchObject([{ id: 'join:w5', edit: { why: 'Mine' } }, { id: 'nodes:w5' }]);
  editSteps(editor, steps);
  expect(editor.edit).toHaveBeenCalledWith({ steps, stepsWrittenFor: generatedOrder });
});
