import { createContext, use, type ReactNode } from 'react';
import { ROLE_GROUP } from '@/lib/core/model';
import { SelectField, TextField } from '../ui/field';

/** The inventory's groups. */
export const Groups = createContext<string[]>([]);

/** A role is chosen by its own box. */
const NOT_TO_PICK = ['all', 'ungrouped', 'k8s_cluster', ...Object.values(ROLE_GROUP)];

interface GroupsFieldProps {
  label: string;
  hint?: string;
  value: string;
  onValue(value: string): void;
}

/** Groups can be typed too, since a change may make a new one. */
export function GroupsField({ label, hint, value, onValue }: GroupsFieldProps): ReactNode {
  const chosen = value.split(/[\s,]+/).filter(Boolean);
  const offered = use(Groups).filter((name) => ![...NOT_TO_PICK, ...chosen].includes(name));
  return (
    <div className="flex items-start gap-1.5">
      <TextField mono className="flex-1" {...{ label, hint, value, onValue }} />
      {offered.length > 0 && (
        <SelectField
          label="Pick a group"
          hideLabel
          className="mt-6 w-20"
          value=""
          onValue={(name) => onValue([...chosen, name].join(', '))}
        >
          <option value="">Pick</option>
          {offered.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </SelectField>
      )}
    </div>
  );
}
