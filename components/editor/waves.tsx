import { useState, type ReactNode } from 'react';
import type { DraftOperation, DraftWaves } from '@/lib/contract/draft';
import { HOST_CHOICES } from '../clusters/host-choices';
import { TextField } from '../ui/field';
import { Disclosure } from '../ui/layout';
import { FieldProblems } from './field-problems';
import { GroupsField } from './groups';
import { SecretWarning } from './secret-warning';
import type { Editor } from './use-editor';

const ROLLING: DraftOperation['type'][] = [
  'maintain',
  'upgrade',
  'renew',
  'remove',
  'replace',
  'roles',
];

const HOOKS = [
  ['gate', 'Gate: must pass before each wave', 'ceph health | grep -q HEALTH_OK'],
  ['before', 'Before each wave', 'ceph osd set noout'],
  ['after', 'After each wave, also an abandoned one', 'ceph osd unset noout'],
] as const;

function hasText(fields: object): boolean {
  return Object.values(fields).some((one) => (typeof one === 'string' ? one : hasText(one)));
}

export function WavesFields({
  editor: { draft, edit, problemsAt },
}: {
  editor: Editor;
}): ReactNode {
  const { waves } = draft;
  // Only at first: emptying a field must not fold it away.
  const [open] = useState(hasText(waves));
  if (!hasText(waves) && !draft.operations.some(({ type }) => ROLLING.includes(type))) return null;

  const set = (fields: Partial<DraftWaves>): void => edit({ waves: { ...waves, ...fields } });
  return (
    <>
      <Disclosure summary={`Waves (${hasText(waves) ? 'your limits' : 'default'})`} open={open}>
        <div className="grid grid-cols-1 gap-3 sm:grid-cols-3">
          <TextField
            label="Most hosts at once"
            placeholder="4, or 25%"
            hint="One worker goes first; control planes, singly."
            mono
            value={waves.size}
            onValue={(size) => set({ size })}
          />
          <TextField
            label="Stay within one"
            placeholder="rack"
            hint="A host variable or a Node label."
            mono
            value={waves.by}
            onValue={(by) => set({ by })}
          />
          <GroupsField
            label="Keep apart"
            hint="One host of each group at most."
            value={waves.apart}
            onValue={(apart) => set({ apart })}
          />
        </div>
        {HOOKS.map(([name, label, example]) => (
          <div
            key={name}
            role="group"
            aria-label={label}
            className="grid grid-cols-2 gap-3 sm:grid-cols-[1fr_9rem_6rem]"
          >
            <TextField
              label={label}
              placeholder={example}
              className="max-sm:col-span-2"
              mono
              value={waves[name].run}
              onValue={(run) => set({ [name]: { ...waves[name], run } })}
            />
            <TextField
              label="On"
              placeholder="The controller"
              list={HOST_CHOICES}
              mono
              value={waves[name].on}
              onValue={(on) => set({ [name]: { ...waves[name], on } })}
            />
            {name === 'gate' && (
              <TextField
                label="Wait, min"
                inputMode="numeric"
                placeholder="0"
                mono
                value={waves.gate.wait}
                onValue={(wait) => set({ gate: { ...waves.gate, wait } })}
              />
            )}
          </div>
        ))}
      </Disclosure>
      <SecretWarning texts={HOOKS.map(([name]) => waves[name].run)} />
      <FieldProblems field="waves" problems={problemsAt('waves')} />
    </>
  );
}
