'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import type { PasswordLink } from '@/lib/contract/accounts';
import type { ClusterName } from '@/lib/contract/common';
import { TextField } from '../ui/field';
import { Form, type FormValues } from '../ui/form';
import { RoleFields, type Roles } from './roles';
import { LinkToPassOn } from './standing';

const NO_ROLES: Roles = { role: null, grants: [] };

export function NewAccountForm({ clusters }: { clusters: ClusterName[] }): ReactNode {
  const [roles, setRoles] = useState(NO_ROLES);
  const [password, setPassword] = useState('');
  const [link, setLink] = useState<PasswordLink>();
  // A new key empties the fields.
  const [created, setCreated] = useState(0);
  const action = useAction(async (values: FormValues) => {
    if (password) await api('POST', '/users', { ...values, ...roles, password });
    else setLink(await api<PasswordLink>('POST', '/invitations', { ...values, ...roles }));
    setPassword('');
    setRoles(NO_ROLES);
    setCreated(created + 1);
  });
  return (
    <>
      <Form
        key={created}
        action={action}
        submit={password ? 'Create account' : 'Invite'}
        success="Account created."
      >
        <TextField label="Name" name="name" required />
        <TextField label="Email" name="email" type="email" required />
        <RoleFields clusters={clusters} roles={roles} onRoles={setRoles} />
        <TextField
          label="Password"
          type="password"
          autoComplete="new-password"
          value={password}
          onValue={setPassword}
          hint="Leave this empty to get a link with which they choose their own."
        />
      </Form>
      {link && <LinkToPassOn link={link} />}
    </>
  );
}
