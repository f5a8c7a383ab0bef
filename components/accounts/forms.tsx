'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import { SHORTEST_PASSWORD } from '@/lib/contract/accounts';
import { SelectField, TextField } from '../ui/field';
import { Form, type FormValues } from '../ui/form';
import { RoleOptions } from './roles';

function NewPassword({ label = 'Password', name = 'password' }): ReactNode {
  return (
    <TextField
      label={label}
      name={name}
      type="password"
      autoComplete="new-password"
      required
      hint={`At least ${SHORTEST_PASSWORD} characters.`}
    />
  );
}

function AccountFields(): ReactNode {
  return (
    <>
      <TextField label="Name" name="name" required />
      <TextField label="Email" name="email" type="email" required />
      <NewPassword />
    </>
  );
}

export function SetupForm(): ReactNode {
  const action = useAction(
    (values: FormValues) => api('POST', '/setup', values),
    () => '/clusters',
  );
  return (
    <Form action={action} submit="Create the admin">
      <AccountFields />
    </Form>
  );
}

export function SignInForm({ next }: { next: string }): ReactNode {
  const action = useAction(
    (values: FormValues) => api('POST', '/session', values),
    () => next,
  );
  return (
    <Form action={action} submit="Sign in">
      <TextField label="Email" name="email" type="email" autoComplete="username" required />
      <TextField
        label="Password"
        name="password"
        type="password"
        autoComplete="current-password"
        required
      />
    </Form>
  );
}

export function NewUserForm(): ReactNode {
  // A new key empties the fields.
  const [created, setCreated] = useState(0);
  const action = useAction(async (values: FormValues) => {
    await api('POST', '/users', values);
    setCreated(created + 1);
  });
  return (
    <Form key={created} action={action} submit="Create account" success="Account created.">
      <AccountFields />
      <SelectField
        label="Role"
        name="role"
        defaultValue="reviewer"
        hint="Viewers read and print. Authors also import and write changes. Reviewers also approve other people's changes. Admins also manage accounts."
      >
        <RoleOptions />
      </SelectField>
    </Form>
  );
}

export function PasswordForm(): ReactNode {
  const action = useAction((values: FormValues) => api('PUT', '/session/password', values));
  return (
    <Form
      action={action}
      submit="Change password"
      success="Changed. Your other sessions have ended."
    >
      <TextField
        label="Current password"
        name="currentPassword"
        type="password"
        autoComplete="current-password"
        required
      />
      <NewPassword label="New password" name="newPassword" />
    </Form>
  );
}
