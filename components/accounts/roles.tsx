'use client';

import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { capitalised } from '@/lib/client/format';
import { USER_ROLES, type Grant, type UserRole } from '@/lib/contract/accounts';
import type { ClusterName } from '@/lib/contract/common';
import { Button, IconButton } from '../ui/button';
import { SelectField } from '../ui/field';
import { ClusterOptions } from './cluster-options';

export interface Roles {
  role: UserRole | null;
  grants: Grant[];
}

const MEANINGS: Record<UserRole | 'none', string> = {
  none: 'Sees no cluster until given a role on one.',
  viewer: 'Reads and prints.',
  author: 'Imports inventories, and writes and runs changes.',
  reviewer: 'Does what an author does, and approves other people’s changes.',
  admin: 'Does what a reviewer does, and manages policy, accounts and webhooks.',
};

function RoleOptions(): ReactNode {
  return USER_ROLES.map((role) => (
    <option key={role} value={role}>
      {capitalised(role)}
    </option>
  ));
}

interface RoleFieldsProps {
  clusters: ClusterName[];
  roles: Roles;
  onRoles(roles: Roles): void;
}

export function RoleFields({ clusters, roles, onRoles }: RoleFieldsProps): ReactNode {
  const { role, grants } = roles;
  const ungranted = clusters.filter(({ id }) => !grants.some(({ clusterId }) => clusterId === id));
  const [spare] = ungranted;
  const setGrants = (next: Grant[]): void => onRoles({ role, grants: next });
  const edit = (index: number, change: Partial<Grant>): void =>
    setGrants(grants.map((grant, at) => (at === index ? { ...grant, ...change } : grant)));

  return (
    <>
      <SelectField
        label="Role on all clusters"
        value={role ?? ''}
        hint={MEANINGS[role ?? 'none']}
        onValue={(value) => onRoles({ grants, role: (value || null) as UserRole | null })}
      >
        <option value="">None</option>
        <RoleOptions />
      </SelectField>
      <fieldset hidden={clusters.length === 0} className="flex min-w-0 flex-col items-start gap-2">
        <legend className="mb-1 text-[13px] font-medium">Roles on single clusters</legend>
        {grants.map((grant, index) => (
          <div key={index} className="flex w-full gap-2">
            <SelectField
              label={`Cluster ${index + 1}`}
              hideLabel
              className="flex-1"
              value={grant.clusterId}
              onValue={(clusterId) => edit(index, { clusterId })}
            >
              <ClusterOptions
                clusters={clusters.filter(
                  (each) => each.id === grant.clusterId || ungranted.includes(each),
                )}
              />
            </SelectField>
            <SelectField
              label={`Role on cluster ${index + 1}`}
              hideLabel
              className="w-28"
              value={grant.role}
              onValue={(value) => edit(index, { role: value as UserRole })}
            >
              <RoleOptions />
            </SelectField>
            <IconButton
              icon={X}
              label={`Remove cluster ${index + 1}`}
              onClick={() => setGrants(grants.filter((other) => other !== grant))}
            />
          </div>
        ))}
        {spare && (
          <Button
            icon={Plus}
            onClick={() => setGrants([...grants, { clusterId: spare.id, role: 'author' }])}
          >
            Add a cluster
          </Button>
        )}
        {grants.length > 0 && (
          <p className="text-muted text-xs">
            The higher role counts. The admin of one cluster sets its policy and reads its audit
            trail.
          </p>
        )}
      </fieldset>
    </>
  );
}
