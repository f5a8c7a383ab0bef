'use client';

import { useId, useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction, useInBrowser } from '@/lib/client/hooks';
import type { Freeze, NewFreeze } from '@/lib/contract/calendar';
import { Confirm } from '../ui/confirm';
import { TextField } from '../ui/field';
import { Form, type FormValues } from '../ui/form';
import { Card, Disclosure } from '../ui/layout';
import { Period, useReaderZone } from './times';

const freezesPath = (clusterId?: string): string =>
  clusterId ? `/clusters/${clusterId}/freezes` : '/freezes';

function FreezeRow({ freeze, mayLift }: { freeze: Freeze; mayLift: boolean }): ReactNode {
  const { id, cluster, reason, by } = freeze;
  const lift = useAction(() => api('DELETE', `${freezesPath(cluster?.id)}/${id}`));
  return (
    <li id={`freeze-${id}`} className="flex items-start justify-between gap-3 px-4 py-2.5">
      <div className="min-w-0">
        <p className="font-medium wrap-anywhere">{reason}</p>
        <Period of={freeze} />
        <p className="text-muted text-[13px]">
          {cluster?.name ?? 'All clusters'} · set by {by.name}
        </p>
      </div>
      {mayLift && (
        <Confirm label="Lift" question="Lift this freeze?" confirm="Lift it" action={lift}>
          Changes can then start during it. The audit trail keeps both events.
        </Confirm>
      )}
    </li>
  );
}

function NewFreezeForm({ clusterId }: { clusterId?: string }): ReactNode {
  const zones = useId();
  const blank = { reason: '', start: '', end: '', timeZone: useReaderZone() };
  const [typed, setTyped] = useState<Partial<NewFreeze>>({});
  const freeze = { ...blank, ...typed };
  const create = useAction<FormValues>(async () => {
    await api('POST', freezesPath(clusterId), freeze);
    setTyped({});
  });
  const field = (name: keyof NewFreeze): { value: string; onValue(value: string): void } => ({
    value: freeze[name],
    onValue: (value) => setTyped({ ...typed, [name]: value }),
  });
  const names = useInBrowser() ? new Set(['UTC', ...Intl.supportedValuesOf('timeZone')]) : [];
  return (
    <Form action={create} submit="Add freeze" success="Added.">
      <TextField label="Reason" shared required maxLength={200} {...field('reason')} />
      <div className="grid grid-cols-[repeat(auto-fit,minmax(12rem,1fr))] gap-3">
        <TextField label="Freeze starts" type="datetime-local" required {...field('start')} />
        <TextField label="Freeze ends" type="datetime-local" required {...field('end')} />
        <TextField label="Time zone" list={zones} required {...field('timeZone')} />
      </div>
      <datalist id={zones}>
        {[...names].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </Form>
  );
}

interface FreezesProps {
  freezes: Freeze[];
  /** The ids of those that the reader may lift. */
  liftable: string[];
  /** What a new freeze would cover: a cluster, or with no id all of them. Null offers none. */
  newFor: { id?: string; name: string } | null;
  empty: string;
}

export function Freezes({ freezes, liftable, newFor, empty }: FreezesProps): ReactNode {
  return (
    <Card title="Freezes" flush>
      {freezes.length === 0 && <p className="text-muted px-4 py-3">{empty}</p>}
      <ul aria-label="Freezes" className="divide-y">
        {freezes.map((freeze) => (
          <FreezeRow key={freeze.id} freeze={freeze} mayLift={liftable.includes(freeze.id)} />
        ))}
      </ul>
      {newFor && (
        <div className="border-t px-4 py-2.5">
          <Disclosure summary={`Freeze ${newFor.name}`}>
            <NewFreezeForm clusterId={newFor.id} />
          </Disclosure>
        </div>
      )}
    </Card>
  );
}
