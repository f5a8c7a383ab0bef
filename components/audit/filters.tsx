'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import type { AuditFilter } from '@/lib/contract/audit';
import type { ClusterName, Person } from '@/lib/contract/common';
import { ClusterOptions } from '../accounts/cluster-options';
import { Button, buttonClass } from '../ui/button';
import { SelectField, TextField } from '../ui/field';

interface FiltersProps {
  filter: AuditFilter;
  actors: Person[];
  actions: string[];
  clusters: ClusterName[];
}

function ActionOptions({ actions }: { actions: string[] }): ReactNode {
  const things = new Set(actions.map((action) => action.split('.')[0]));
  return [...things].map((thing) => (
    <optgroup key={thing} label={thing}>
      <option value={thing}>{thing}.*</option>
      {actions
        .filter((action) => action.startsWith(`${thing}.`))
        .map((action) => (
          <option key={action}>{action}</option>
        ))}
    </optgroup>
  ));
}

/** A plain form, so that each view has an address. */
export function AuditFilters({ filter, actors, actions, clusters }: FiltersProps): ReactNode {
  return (
    <form
      key={JSON.stringify(filter)}
      role="search"
      className="grid grid-cols-2 items-end gap-3 md:grid-cols-3 lg:grid-cols-6"
    >
      <SelectField label="Who" name="actor" defaultValue={filter.actor}>
        <option value="">Anyone</option>
        {actors.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      <SelectField label="What" name="action" defaultValue={filter.action}>
        <option value="">Anything</option>
        <ActionOptions actions={actions} />
      </SelectField>
      <TextField
        label="From (UTC)"
        name="from"
        type="date"
        defaultValue={filter.from?.slice(0, 10)}
      />
      <TextField label="To (UTC)" name="to" type="date" defaultValue={filter.to?.slice(0, 10)} />
      <SelectField label="Cluster" name="cluster" defaultValue={filter.cluster}>
        <option value="">Any</option>
        <ClusterOptions clusters={clusters} />
      </SelectField>
      {filter.change && <input type="hidden" name="change" value={filter.change} />}
      <div className="flex gap-2">
        <Button type="submit">Filter</Button>
        {Object.keys(filter).length > 0 && (
          <Link href="/audit" className={buttonClass('quiet')}>
            Clear
          </Link>
        )}
      </div>
    </form>
  );
}
