import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DraftStep, DraftStepEdit, DraftStepOf } from '@/lib/contract/draft';
import { generatedEntry, isEdited } from '@/lib/contract/draft-steps';
import type { Step } from '@/lib/core/model';
import { HOST_CHOICES } from '../clusters/host-choices';
import { Button } from '../ui/button';
import { TextArea, TextField } from '../ui/field';
import { NoteFields } from './note-fields';
import { SecretWarning } from './secret-warning';
import { shownCommand, withEdit } from './step-entries';

interface GeneratedStepProps {
  entry: DraftStepOf<'generated'>;
  /** As it is planned, if it is. */
  step: Step | undefined;
  /** As the planner writes it now. */
  command: string | undefined;
  onChange(entry: DraftStep): void;
}

export function GeneratedStepFields({
  entry,
  step,
  command,
  onChange,
}: GeneratedStepProps): ReactNode {
  const { edit = {} } = entry;
  const change = (fields: DraftStepEdit): void => onChange(withEdit(entry, fields));
  const { run, was } = shownCommand(edit, command);
  const place = step?.where.on === 'hosts' ? step.where.hosts.join(', ') : 'The Ansible controller';
  return (
    <>
      {run !== undefined && (
        <TextArea
          label="Command"
          mono
          className="*:field-sizing-content"
          rows={2}
          value={run}
          onValue={(typed) => change({ run: typed, was })}
        />
      )}
      <SecretWarning texts={[edit.run, edit.title]} />
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        {run !== undefined && (
          <TextField
            label="Runs on"
            mono
            list={HOST_CHOICES}
            placeholder={place}
            value={edit.on ?? ''}
            onValue={(on) => change({ on })}
          />
        )}
        <TextField
          label="Step title"
          placeholder={step?.title}
          value={edit.title ?? ''}
          onValue={(title) => change({ title })}
        />
      </div>
      <NoteFields notes={edit} otherwise={step} onChange={change} />
      <p className="text-muted flex items-center justify-between gap-2 text-[13px]">
        What you leave alone stays as generated.
        {isEdited(entry) && (
          <Button variant="quiet" icon={Undo2} onClick={() => onChange(generatedEntry(entry))}>
            Discard the edit
          </Button>
        )}
      </p>
    </>
  );
}
