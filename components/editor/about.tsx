import type { ReactNode } from 'react';
import type { Draft } from '@/lib/contract/draft';
import { BOARD_NOTES, type BoardNote } from '@/lib/core/model';
import { TextArea, TextField } from '../ui/field';
import { Card, Disclosure } from '../ui/layout';
import { FieldProblems } from './field-problems';
import { SecretWarning } from './secret-warning';
import type { Editor } from './use-editor';

const NOTES = Object.keys(BOARD_NOTES) as BoardNote[];

export function About({ editor: { draft, edit, problemsAt } }: { editor: Editor }): ReactNode {
  const windowField = (
    name: keyof Draft['window'],
  ): { value: string; onValue(value: string): void } => ({
    value: draft.window[name],
    onValue: (value) => edit({ window: { ...draft.window, [name]: value } }),
  });
  const filled = NOTES.filter((note) => draft.board[note]?.trim()).length;
  return (
    <Card>
      <TextField
        label="Title"
        maxLength={200}
        placeholder="Replace cp3 and add two workers"
        value={draft.title}
        onValue={(title) => edit({ title })}
      />
      <TextArea
        label="Why"
        rows={2}
        placeholder="What the reviewer should know. Optional."
        value={draft.description}
        onValue={(description) => edit({ description })}
      />
      <SecretWarning texts={[draft.title, draft.description]} />
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-3">
        <TextField label="Window starts" type="datetime-local" {...windowField('start')} />
        <TextField label="Window ends" type="datetime-local" {...windowField('end')} />
        <TextField label="Time zone" list="time-zones" {...windowField('timeZone')} />
        <datalist id="time-zones">
          {[...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
      <FieldProblems field="window" problems={problemsAt('window')} />
      <Disclosure summary={`For the change board (${filled} of ${NOTES.length} filled in)`}>
        <p className="text-muted text-xs">All are optional, and are printed on the runbook.</p>
        <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
          {NOTES.map((note) => (
            <TextField
              key={note}
              label={BOARD_NOTES[note]}
              maxLength={1000}
              value={draft.board[note] ?? ''}
              onValue={(value) => edit({ board: { ...draft.board, [note]: value } })}
            />
          ))}
        </div>
      </Disclosure>
      <SecretWarning texts={Object.values(draft.board)} />
      <FieldProblems field="board" problems={problemsAt('board')} />
    </Card>
  );
}
