'use client';

import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import { DEMO_ROLES, type DemoRole, type User } from '@/lib/contract/accounts';
import { Button } from '../ui/button';
import { ErrorNotice } from '../ui/notice';

const signInAs = (role: DemoRole): Promise<User> => api('POST', '/session/demo', { role });

export function DemoSignIn({ next }: { next: string }): ReactNode {
  const action = useAction(signInAs, () => next);
  return (
    <div className="flex flex-col gap-2">
      {DEMO_ROLES.map((role) => (
        <Button
          key={role}
          variant={role === 'author' ? 'primary' : 'plain'}
          disabled={action.busy}
          onClick={() => action.run(role)}
        >
          Sign in as {role}
        </Button>
      ))}
      <ErrorNotice error={action.error} />
    </div>
  );
}

export function DemoBanner({ user }: { user: User }): ReactNode {
  const action = useAction(signInAs);
  const other = user.role === 'author' ? 'reviewer' : 'author';
  return (
    <p className="bg-accent-soft border-b px-4 py-1 text-center text-[13px]">
      Demo with made-up clusters.{' '}
      <button type="button" className="link font-medium" onClick={() => action.run(other)}>
        Switch to the {other}
      </button>
    </p>
  );
}
