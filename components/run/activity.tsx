import type { ReactNode } from 'react';
import type { RunView } from '@/lib/contract/runs';
import { eventText } from '@/lib/core/model';
import { Card } from '../ui/layout';
import { Time } from '../ui/time';
import { stepById, stepName } from './parts';

const NEWEST_SHOWN = 8;

interface Entry {
  at: string;
  by: string;
  text: string;
}

export function Entries({ entries }: { entries: Entry[] }): ReactNode {
  return (
    <ol className="flex flex-col gap-2">
      {entries.map(({ at, by, text }, index) => (
        <li key={index} className="wrap-anywhere whitespace-pre-line">
          {text}
          <span className="text-muted block text-xs">
            {by}, <Time at={at} />
          </span>
        </li>
      ))}
    </ol>
  );
}

export function Deviations({ run: { deviations } }: { run: RunView }): ReactNode {
  if (deviations.length === 0) return null;
  return (
    <Card id="deviations" title="Deviations" aside={deviations.length}>
      <Entries entries={deviations} />
    </Card>
  );
}

/** The newest events, and every note. */
export function Activity({ run }: { run: RunView }): ReactNode {
  const entries = run.events
    .filter(
      ({ event }, index) => event.type === 'note' || index >= run.events.length - NEWEST_SHOWN,
    )
    .map(({ event, actor }) => {
      const target = 'step' in event && event.step ? stepById(run, event.step) : undefined;
      const text = `${target ? `${stepName(target)}: ` : ''}${eventText(event)}`;
      return { at: event.at, by: actor.name, text };
    });
  return (
    <Card title="Latest activity">
      <Entries entries={entries.reverse()} />
    </Card>
  );
}
