'use client';

import { CalendarClock } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RunView } from '@/lib/contract/runs';
import { Checkbox } from '../ui/field';
import { Mono } from '../ui/text';
import type { RunProps } from './parts';
import { ReasonDialog } from './reason-dialog';

/** The hosts that the current step's failure names. */
function blamed({ progress, next, deferrable }: RunView): string[] {
  const verdict = next ? progress.steps[next.index]?.verdict : undefined;
  const subjects = verdict?.state === 'failed' ? verdict.result.differences : [];
  const named = new Set(subjects.map(({ subject }) => subject));
  return deferrable.filter((host) => named.has(host));
}

export function DeferDialog({ run, controls }: RunProps): ReactNode {
  const [picked, setPicked] = useState<string[]>();
  if (run.deferrable.length === 0) return null;
  const chosen = new Set(picked ?? blamed(run));
  const hosts = run.deferrable.filter((host) => chosen.has(host));
  const toggle = (host: string, on: boolean): void =>
    setPicked(on ? [...hosts, host] : hosts.filter((one) => one !== host));
  return (
    <ReasonDialog
      changeId={controls.changeId}
      label="Defer hosts"
      icon={CalendarClock}
      question="Go on without some of the new workers?"
      confirm="Defer them"
      onConfirm={(reason) => controls.report({ type: 'hosts-deferred', hosts, reason })}
    >
      <p>
        They are taken out of the inventory and of every later command. A follow-up change can add
        them. This cannot be taken back.
      </p>
      <fieldset className="grid max-h-56 grid-cols-2 gap-x-3 overflow-y-auto sm:grid-cols-3">
        <legend className="mb-1 text-[13px] font-medium">Hosts to defer</legend>
        {run.deferrable.map((host) => (
          <Checkbox
            key={host}
            label={<Mono>{host}</Mono>}
            checked={chosen.has(host)}
            onChecked={(on) => toggle(host, on)}
          />
        ))}
      </fieldset>
    </ReasonDialog>
  );
}
