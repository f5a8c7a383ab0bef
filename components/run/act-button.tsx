'use client';

import { useMutation } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useInBrowser } from '@/lib/client/hooks';
import { Button, type Variant } from '../ui/button';
import { ErrorNotice } from '../ui/notice';

interface ActButtonProps {
  variant?: Variant;
  icon?: LucideIcon;
  disabled?: boolean;
  act(): Promise<unknown>;
  children: ReactNode;
}

/** Acts at once. Put it in a wrapping row: its error takes the row's last line. */
export function ActButton({ act, disabled, ...button }: ActButtonProps): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: act, networkMode: 'always' });
  const ready = useInBrowser();
  return (
    <>
      <Button {...button} busy={isPending} disabled={disabled || !ready} onClick={() => mutate()} />
      {error && (
        <div className="order-last w-full">
          <ErrorNotice error={error} />
        </div>
      )}
    </>
  );
}

export function Row({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap items-center gap-2 empty:hidden">{children}</div>;
}
