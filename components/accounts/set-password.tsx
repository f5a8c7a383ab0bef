'use client';

import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import type { LinkHolder } from '@/lib/contract/accounts';
import { TextField } from '../ui/field';
import { Form, type FormValues } from '../ui/form';
import { Loading } from '../ui/layout';
import { ErrorNotice } from '../ui/notice';
import { NewPassword } from './forms';
import { useLinkSecret } from './link-secret';

/** `children` is another way to sign in, for someone who was invited. */
export function SetPasswordForm({ children }: { children?: ReactNode }): ReactNode {
  const secret = useLinkSecret();
  const holder = useQuery({
    queryKey: ['link-holder', secret],
    queryFn: () => api<LinkHolder>('POST', '/password-links/holder', { secret }),
    enabled: secret !== null,
  });
  const action = useAction(
    ({ password }: FormValues) => api('POST', '/password-links/redemption', { secret, password }),
    () => '/clusters',
  );

  if (holder.error && !action.succeeded) {
    return (
      <>
        <ErrorNotice error={holder.error} />
        <Link href="/sign-in" className="link">
          Go to the sign-in page
        </Link>
      </>
    );
  }
  if (!holder.data) return <Loading />;
  return (
    <>
      {children}
      <Form action={action} submit="Set password and sign in">
        <TextField label="Email" autoComplete="username" value={holder.data.email} readOnly />
        <NewPassword />
      </Form>
    </>
  );
}
