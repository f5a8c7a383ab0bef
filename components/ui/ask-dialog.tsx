'use client';

import { useRef, useState, type ReactNode } from 'react';
import { Button } from './button';
import { DialogButtons, DialogFrame, type DialogProps } from './dialog';
import { ErrorNotice } from './notice';

interface AskDialogProps extends DialogProps {
  /** The dialog closes when this succeeds, and shows its error when it fails. */
  onConfirm(): Promise<unknown>;
}

/** A button that opens a small form. */
export function AskDialog({ confirm, onConfirm, children, ...frame }: AskDialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Error | null>(null);

  async function submit(): Promise<void> {
    setBusy(true);
    setError(null);
    try {
      await onConfirm();
      dialog.current?.close();
    } catch (thrown) {
      setError(thrown instanceof Error ? thrown : new Error(String(thrown)));
    }
    setBusy(false);
  }

  return (
    <DialogFrame ref={dialog} {...frame}>
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        {children}
        <ErrorNotice error={error} />
        <DialogButtons>
          <Button type="submit" variant="primary" busy={busy}>
            {confirm}
          </Button>
        </DialogButtons>
      </form>
    </DialogFrame>
  );
}
