import { CircleDashed, CircleMinus, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunView } from '@/lib/contract/runs';
import { STEP_STATE_LABEL, type Place, type StepProgress, type StepState } from '@/lib/core/model';
import { Badge, type Tone } from '../ui/status';
import { Mono } from '../ui/text';
import type { RunControls } from './use-run';

export interface RunProps {
  run: RunView;
  controls: RunControls;
}

export const STATE_TONE: Record<StepState, Tone> = {
  pending: 'neutral',
  running: 'info',
  passed: 'good',
  done: 'good',
  'to-confirm': 'info',
  unclear: 'warn',
  failed: 'bad',
  interrupted: 'warn',
  overridden: 'warn',
  skipped: 'neutral',
};

const STATE_ICON: Partial<Record<StepState, LucideIcon>> = {
  pending: CircleDashed,
  running: LoaderCircle,
  skipped: CircleMinus,
};

export function StateBadge({ state }: { state: StepState }): ReactNode {
  return <Badge word={STEP_STATE_LABEL[state]} tone={STATE_TONE[state]} icon={STATE_ICON[state]} />;
}

export const stepName = ({ number }: StepProgress): string =>
  number === null ? 'Added step' : `Step ${number}`;

export function stepById({ progress }: RunView, id: string): StepProgress | undefined {
  return progress.steps.find(({ step }) => step.id === id);
}

export function Where({ run, place }: { run: RunView; place: Place }): ReactNode {
  if (place.on === 'person') return 'By hand';
  const isController = place.on === 'controller';
  return (
    <span className="text-[13px]">
      {isController ? 'On the ' : 'As root on '}
      <strong className="text-ink">
        {isController ? 'Ansible controller' : <Mono>{place.hosts.join(', ')}</Mono>}
      </strong>
      {isController ? `, in ${run.workingFolder}` : place.hosts.length > 1 && ', one after another'}
    </span>
  );
}
