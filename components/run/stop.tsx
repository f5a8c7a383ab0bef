'use client';

import { CircleStop } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { AskDialog } from '../ui/ask-dialog';
import { SelectField } from '../ui/field';
import { Notice } from '../ui/notice';
import { ActButton, Row } from './act-button';
import type { RunProps } from './parts';

export function StopDialog({ run: { stop, progress }, controls }: RunProps): ReactNode {
  const [chosen, setChosen] = useState(0);
  if (!stop || progress.stopAfterWave !== undefined) return null;
  const afterWave = Math.max(chosen, stop.from);
  const waves = Array.from({ length: stop.to - stop.from + 1 }, (_, index) => stop.from + index);
  return (
    <AskDialog
      label="Stop after a wave"
      icon={CircleStop}
      question="Leave the rest for another night?"
      confirm={`Stop after wave ${afterWave}`}
      onConfirm={() => controls.report({ type: 'stop-asked', afterWave })}
    >
      <p>
        The run goes on until that wave’s hosts are proven, and begins no other. Then the cluster is
        free, and a follow-up takes the rest.
      </p>
      <SelectField label="Last wave" value={afterWave} onValue={(wave) => setChosen(Number(wave))}>
        {waves.map((wave) => (
          <option key={wave} value={wave}>
            Wave {wave} of {stop.to + 1}
          </option>
        ))}
      </SelectField>
    </AskDialog>
  );
}

export function StopNotice({ run, controls, mayRun }: RunProps & { mayRun: boolean }): ReactNode {
  const { stop, progress, lease } = run;
  if (!stop || progress.stopAfterWave === undefined) return null;
  const title = stop.isDue
    ? `Wave ${stop.from} is finished, and the run stops here`
    : `The run stops after wave ${Math.max(progress.stopAfterWave, stop.from)}`;
  return (
    <Notice tone="info" icon={CircleStop} role="status" title={title}>
      {mayRun && (
        <Row>
          {stop.isDue && !lease && (
            <ActButton variant="primary" act={() => controls.post('/stop', {})}>
              Stop, and free the cluster
            </ActButton>
          )}
          <ActButton act={() => controls.report({ type: 'stop-asked', afterWave: null })}>
            Go on after all
          </ActButton>
        </Row>
      )}
    </Notice>
  );
}
