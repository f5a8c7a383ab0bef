'use client';

import { useEffect, useRef, type ReactNode } from 'react';
import type { Action } from '@/lib/client/hooks';
import { Button } from './button';
import { DialogButtons, DialogFrame, type DialogProps } from './dialog';
import { ErrorNotice } from './notice';

interface ConfirmProps extends DialogProps {
  action: Action<void>;
}

/** A button that asks first, for what cannot be taken back. */
export function Confirm({ confirm, action, children, ...frame }: ConfirmProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const isDone = action.succeeded && !action.busy;
  useEffect(() => {
    if (isDone) dialog.current?.close();
  }, [isDone]);
  return (
    <DialogFrame ref={dialog} {...frame}>
      <div className="flex flex-col gap-3">
        <p>{children}</p>
        <ErrorNotice error={action.error} />
        <DialogButtons>
          <Button variant="primary" busy={action.busy} onClick={() => action.run()}>
            {confirm}
          </Button>
        </DialogButtons>
      </div>
    </DialogFrame>
  );
}
