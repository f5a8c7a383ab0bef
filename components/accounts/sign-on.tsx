import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiUrl } from '@/lib/client/api';
import { SIGN_ON_FAILURES } from '@/lib/contract/accounts';
import { buttonClass } from '../ui/button';
import { Notice } from '../ui/notice';

interface SignOnProps {
  provider: string;
  next: string;
  failure?: string;
}

export function SignOn({ provider, next, failure }: SignOnProps): ReactNode {
  const reason = Object.entries(SIGN_ON_FAILURES).find(([key]) => key === failure)?.[1];
  return (
    <>
      {reason && <Notice tone="bad" role="alert" title={reason} />}
      <a href={apiUrl(`/session/oidc?${new URLSearchParams({ next })}`)} className={buttonClass()}>
        <KeyRound />
        Continue with {provider}
      </a>
      <p className="text-muted flex items-center gap-3 text-xs before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
        or with a password
      </p>
    </>
  );
}
