'use client';

import { type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import { SHORTEST_PASSWORD } from '@/lib/contract/accounts';
import { TextField } from '../ui/field';
import { Form, type FormValues } from '../ui/form';
import { Notice } from '../ui/notice';
import { useLinkSecret } from './link-secret';

export function NewPassword({ label = 'Password', name = 'password' }): ReactNode {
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

export function SetupForm({ needsLink }: { needsLink: boolean }): ReactNode {
  const secret = useLinkSecret();
  const action = useAction(
    (values: FormValues) => api('POST', '/setup', { ...values, secret }),
    () => '/clusters',
  );
  if (needsLink && secret === '') {
    return (
      <Notice tone="info" title="Open the setup link">
        <p>
          Others can reach this server, so it printed a link when it started. Look in its output or
          its log.
        </p>
      </Notice>
    );
  }
  return (
    <Form action={action} submit="Create the admin">
      <TextField label="Name" name="name" required />
      <TextField label="Email" name="email" type="email" required />
      <NewPassword />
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
