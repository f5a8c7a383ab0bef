import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMayRender } from '@/lib/client/hooks';
import type { Step } from '@/lib/core/model';
import { IconButton } from '../ui/button';
import { SelectField } from '../ui/field';
import { BEFORE, chooseStep } from './chosen-step';

/** `index` is -1 before the first step. */
export function StepPicker({ steps, index }: { steps: Step[]; index: number }): ReactNode {
  const listed = useMayRender(steps) ? steps : [];
  const idAt = (place: number): string => steps[place]?.id ?? BEFORE;
  const turnTo = (place: number): void =>
    chooseStep(idAt(Math.min(Math.max(place, -1), steps.length - 1)));
  return (
    <div className="flex items-center gap-1">
      <IconButton icon={ChevronLeft} label="Previous step" onClick={() => turnTo(index - 1)} />
      <SelectField
        label="Show the cluster at"
        hideLabel
        className="flex-1"
        value={idAt(index)}
        onValue={chooseStep}
      >
        <option value={BEFORE}>Before the change</option>
        {listed.map(({ id, title }, place) => (
          <option key={id} value={id}>
            {place + 1}. {title.replaceAll('`', '')}
          </option>
        ))}
      </SelectField>
      <IconButton icon={ChevronRight} label="Next step" onClick={() => turnTo(index + 1)} />
    </div>
  );
}
