import { useMemo, type ReactNode } from 'react';
import { ROLES } from '@/lib/core/model';
import { ROLE_TITLE } from '../plan/topology';
import { SelectField, TextField } from '../ui/field';
import type { HostLine } from './host-rows';
import { STATE_FILTERS, type HostView } from './host-view';

interface FiltersProps {
  hosts: HostLine[];
  view: HostView;
  change(view: Partial<HostView>): void;
}

export function HostFilters({ hosts, view, change }: FiltersProps): ReactNode {
  const groups = useMemo(() => [...new Set(hosts.flatMap((host) => host.groups))].sort(), [hosts]);
  const filter = (
    name: 'role' | 'group' | 'state',
    label: string,
    all: string,
    options: string[][],
  ): ReactNode => (
    <SelectField
      label={label}
      hideLabel
      className="max-w-48"
      value={view[name]}
      onValue={(value) => change({ [name]: value })}
    >
      <option value="">{all}</option>
      {options.map(([value, text = value]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </SelectField>
  );
  return (
    <>
      <TextField
        label="Search hosts"
        hideLabel
        type="search"
        className="w-full sm:w-64"
        placeholder="Name, address, group or a list"
        value={view.q}
        onValue={(q) => change({ q })}
      />
      {filter(
        'role',
        'Role',
        'All roles',
        ROLES.map((role) => [role, ROLE_TITLE[role]]),
      )}
      {filter(
        'group',
        'Group',
        'All groups',
        groups.map((group) => [group]),
      )}
      {filter('state', 'State', 'Any state', Object.entries(STATE_FILTERS))}
    </>
  );
}
