'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import { useVersionedForm } from '@/lib/client/use-versioned';
import type { Account, PasswordLink } from '@/lib/contract/accounts';
import type { ClusterName } from '@/lib/contract/common';
import { Button } from '../ui/button';
import { Confirm } from '../ui/confirm';
import { Form } from '../ui/form';
import { ErrorNotice } from '../ui/notice';
import { RoleFields, type Roles } from './roles';
import { LinkToPassOn } from './standing';

export function RolesForm({
  account,
  clusters,
}: {
  account: Account;
  clusters: ClusterName[];
}): ReactNode {
  const { id, role, grants } = account;
  const { values, edit, save } = useVersionedForm<Roles>(
    { values: { role, grants }, version: account.version },
    (roles, version) => api('PATCH', `/users/${id}`, { ...roles, version }),
  );
  return (
    <Form action={save} submit="Save roles" success="Saved.">
      <RoleFields clusters={clusters} roles={values} onRoles={edit} />
    </Form>
  );
}

export function AccountActions({ account }: { account: Account }): ReactNode {
  const { id, name, status, version } = account;
  const [link, setLink] = useState<PasswordLink>();
  const reset = useAction(async () =>
    setLink(await api<PasswordLink>('POST', `/users/${id}/reset`)),
  );
  const toggle = useAction(async () => {
    await api('PATCH', `/users/${id}`, { active: status === 'deactivated', version });
    setLink(undefined);
  });

  if (status === 'deactivated') {
    return (
      <>
        <Button className="self-start" busy={toggle.busy} onClick={() => toggle.run()}>
          Reactivate
        </Button>
        <ErrorNotice error={toggle.error} />
      </>
    );
  }
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <Confirm
          label={status === 'invited' ? 'Make a new link' : 'Reset sign-in'}
          question={`Make a new link for ${name}?`}
          confirm="Make the link"
          action={reset}
        >
          Their password, their sessions and any earlier link stop working. Their API tokens do not.
        </Confirm>
        <Confirm
          label="Deactivate"
          variant="danger"
          question={`Deactivate ${name}?`}
          confirm="Deactivate the account"
          action={toggle}
        >
          They are signed out, and their API tokens are revoked for good. What they did stays on
          record.
        </Confirm>
      </div>
      {link && <LinkToPassOn link={link} />}
    </>
  );
}
