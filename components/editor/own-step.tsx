import { FileDiff, Terminal, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMutation } from '@tanstack/react-query';
import { fetchHostsFile } from '@/lib/client/api';
import { randomKey } from '@/lib/client/format';
import type { DraftStep } from '@/lib/contract/draft';
import { HOST_CHOICES } from '../clusters/host-choices';
import { Button } from '../ui/button';
import { TextArea, TextField } from '../ui/field';
import { ErrorNotice } from '../ui/notice';
import { NoteFields } from './note-fields';
import { SecretWarning } from './secret-warning';
import { commandEntry } from './step-entries';

export const OWN_TITLES = {
  run: 'Your command',
  hosts: 'Your inventory edit',
  manual: 'Your manual step',
};

export function OwnStepFields({
  entry,
  revision,
  onChange,
}: {
  entry: DraftStep;
  /** The inventory revision in force. */
  revision: number | undefined;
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
          <SecretWarning texts={[entry.title]} />
          <NoteFields notes={entry.notes} onChange={(notes) => onChange({ ...entry, notes })} />
        </>
      );
    case 'hosts':
      return (
        <TextArea
          label="The hosts file from here on"
          hint={
            entry.base && revision && entry.base !== revision
              ? `Made from revision ${entry.base} of the inventory. Only what you changed in it is applied to revision ${revision}.`
              : undefined
          }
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
            onValue={(run) => onChange({ ...entry, run })}
          />
          <SecretWarning texts={[entry.run, entry.title]} />
          {entry.expect && (
            <p className="text-muted flex items-center justify-between gap-2 text-[13px]">
              Its output is judged by machine, also after an edit.
              <Button variant="quiet" onClick={() => onChange({ ...entry, expect: undefined })}>
                Leave it to a person
              </Button>
            </p>
          )}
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
      const last = earlier.findLast((entry) => entry.type === 'hosts');
      if (last) return onAdd({ ...last, key: randomKey() });
      const { text, revision } = await fetchHostsFile(clusterId);
      onAdd({ key: randomKey(), type: 'hosts', hosts: text, base: revision });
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
