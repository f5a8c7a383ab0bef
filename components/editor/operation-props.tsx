// What the forms of the operations share.
import type { ReactNode } from 'react';
import { capitalised } from '@/lib/client/format';
import type { DraftOperation, DraftOperationOf } from '@/lib/contract/draft';
import { ROLE_LABEL, ROLES, type Role } from '@/lib/core/model';
import { Checkbox } from '../ui/field';

export interface Props<Type extends DraftOperation['type']> {
  operation: DraftOperationOf<Type>;
  onChange(operation: DraftOperation): void;
}

/** The props of the text field that edits `name`. */
export function bind<Operation extends DraftOperation>(
  { operation, onChange }: { operation: Operation; onChange(operation: DraftOperation): void },
  name: keyof Operation,
): { mono: true; value: string; onValue(value: string): void } {
  return {
    mono: true,
    value: String(operation[name]),
    onValue: (value) => onChange({ ...operation, [name]: value }),
  };
}

export function RoleBoxes({
  roles,
  onRoles,
}: {
  roles: Role[];
  onRoles(roles: Role[]): void;
}): ReactNode {
  return (
    <div role="group" aria-label="Roles" className="flex flex-wrap gap-x-5 gap-y-1">
      {ROLES.map((role) => (
        <Checkbox
          key={role}
          label={role === 'etcd' ? ROLE_LABEL[role] : capitalised(ROLE_LABEL[role])}
          checked={roles.includes(role)}
          onChecked={(on) =>
            onRoles(ROLES.filter((each) => (each === role ? on : roles.includes(each))))
          }
        />
      ))}
    </div>
  );
}
