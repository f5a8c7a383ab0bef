import { FileDiff, Terminal, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMutation } from '@tanstack/react-query';
import { fetchHostsFile } from '@/lib/client/api';
import { randomKey } from '@/lib/client/format';
import type { DraftStep } from '@/lib/contract/draft';
import { STEP_NOTE_LABELS, type StepNote, type StepNotes } from '@/lib/core/model/change';
import { HOST_CHOICES } from '../clusters/host-choices';
import { Button } from '../ui/button';
import { TextArea, TextField } from '../ui/field';
import { Disclosure } from '../ui/layout';
import { ErrorNotice } from '../ui/notice';
import { commandEntry } from './step-entries';

export const OWN_TITLES = {
  run: 'Your command',
  hosts: 'Your inventory edit',
  manual: 'Your manual step',
};

const NOTES = Object.keys(STEP_NOTE_LABELS) as StepNote[];

function NoteFields({
  notes = {},
  onChange,
}: {
  notes?: StepNotes;
  onChange(notes: StepNotes): void;
}): ReactNode {
  return (
    <Disclosure summary="Notes for the runbook">
      {NOTES.map((note) => (
        <TextField
          key={note}
          label={STEP_NOTE_LABELS[note]}
          maxLength={2000}
          value={notes[note] ?? ''}
          onValue={(text) => onChange({ ...notes, [note]: text })}
        />
      ))}
    </Disclosure>
  );
}

export function OwnStepFields({
  entry,
  onChange,
}: {
  entry: DraftStep;
  onChange(entry: DraftStep): void;
}): ReactNode {
  switch (entry.type) {
    case 'generated':
      return null;
    case 'manual':
      return (
        <>
          <TextField
            label="What the person does"
            value={entry.title}
            onValue={(title) => onChange({ ...entry, title })}
          />
          <NoteFields notes={entry.notes} onChange={(notes) => onChange({ ...entry, notes })} />
        </>
      );
    case 'hosts':
      return (
        <TextArea
          label="The hosts file from here on"
          mono
          rows={12}
          wrap="off"
          value={entry.hosts}
          onValue={(hosts) => onChange({ ...entry, hosts })}
        />
      );
    case 'run':
      return (
        <>
          <TextArea
            label="Command"
            mono
            className="*:field-sizing-content"
            rows={2}
            value={entry.run}
            // An expectation holds only for the command that it was written for.
            onValue={(run) => onChange({ ...entry, run, expect: undefined })}
          />
          <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
            <TextField
              label="Runs on"
              mono
              list={HOST_CHOICES}
              placeholder="The Ansible controller"
              value={entry.on}
              onValue={(on) => onChange({ ...entry, on })}
            />
            <TextField
              label="Step title"
              placeholder="Optional"
              value={entry.title}
              onValue={(title) => onChange({ ...entry, title })}
            />
          </div>
          <NoteFields notes={entry.notes} onChange={(notes) => onChange({ ...entry, notes })} />
        </>
      );
  }
}

interface AddStepProps {
  clusterId: string;
  /** The steps that come before the new one. */
  earlier: DraftStep[];
  onAdd(entry: DraftStep): void;
}

export function AddStep({ clusterId, earlier, onAdd }: AddStepProps): ReactNode {
  const addInventoryEdit = useMutation({
    async mutationFn() {
      const hosts =
        earlier.findLast((entry) => entry.type === 'hosts')?.hosts ??
        (await fetchHostsFile(clusterId));
      onAdd({ key: randomKey(), type: 'hosts', hosts });
    },
  });
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <Button icon={Terminal} onClick={() => onAdd(commandEntry())}>
          Type a command
        </Button>
        <Button
          icon={FileDiff}
          busy={addInventoryEdit.isPending}
          onClick={() => addInventoryEdit.mutate()}
        >
          Edit the inventory
        </Button>
        <Button
          icon={UserRound}
          onClick={() => onAdd({ key: randomKey(), type: 'manual', title: '' })}
        >
          Add a manual step
        </Button>
      </div>
      <ErrorNotice error={addInventoryEdit.error} />
    </>
  );
}
