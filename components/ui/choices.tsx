import type { ReactNode } from 'react';
import { Checkbox } from './field';

interface ChoicesProps<Value extends string> {
  legend: string;
  options: readonly Value[];
  labelOf(value: Value): ReactNode;
  chosen: Value[];
  onChosen(chosen: Value[]): void;
}

/** Any number out of a few. */
export function Choices<Value extends string>(props: ChoicesProps<Value>): ReactNode {
  const { legend, options, labelOf, chosen, onChosen } = props;
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend className="mb-1 text-[13px] font-medium">{legend}</legend>
      {options.map((option) => (
        <Checkbox
          key={option}
          label={labelOf(option)}
          checked={chosen.includes(option)}
          onChecked={(on) =>
            onChosen(on ? [...chosen, option] : chosen.filter((other) => other !== option))
          }
        />
      ))}
    </fieldset>
  );
}
