import type { ReactNode } from 'react';
import type { Draft } from '@/lib/contract/draft';
import { TextArea, TextField } from '../ui/field';
import { Card } from '../ui/layout';
import { FieldProblems } from './field-problems';
import type { Editor } from './use-editor';

export function About({ editor: { draft, edit, problemsAt } }: { editor: Editor }): ReactNode {
  const windowField = (
    name: keyof Draft['window'],
  ): { value: string; onValue(value: string): void } => ({
    value: draft.window[name],
    onValue: (value) => edit({ window: { ...draft.window, [name]: value } }),
  });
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
    </Card>
  );
}
