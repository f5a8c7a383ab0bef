import type { ReactNode } from 'react';
import { STEP_NOTE_LABELS, type StepNote, type StepNotes } from '@/lib/core/model';
import { TextField } from '../ui/field';
import { Disclosure } from '../ui/layout';
import { SecretWarning } from './secret-warning';

const NOTES = Object.keys(STEP_NOTE_LABELS) as StepNote[];

interface NoteFieldsProps {
  notes?: StepNotes;
  /** What stands where a field is left empty. */
  otherwise?: StepNotes;
  onChange(notes: StepNotes): void;
}

export function NoteFields({ notes = {}, otherwise, onChange }: NoteFieldsProps): ReactNode {
  return (
    <>
      <Disclosure summary="Notes for the runbook">
        {NOTES.map((note) => (
          <TextField
            key={note}
            label={STEP_NOTE_LABELS[note]}
            maxLength={2000}
            placeholder={otherwise?.[note]}
            value={notes[note] ?? ''}
            onValue={(text) => onChange({ ...notes, [note]: text })}
          />
        ))}
      </Disclosure>
      <SecretWarning texts={NOTES.map((note) => notes[note])} />
    </>
  );
}
