'use client';

import type { LucideIcon } from 'lucide-react';
import { useId, useRef, useState, type ReactNode } from 'react';
import { Button, type Variant } from './button';
import { ErrorNotice } from './notice';

interface AskDialogProps {
  label: string;
  question: string;
  /** The word on the button that goes ahead. */
  confirm: string;
  variant?: Variant;
  icon?: LucideIcon;
  /** The dialog closes when this succeeds, and shows its error when it fails. */
  onConfirm(): Promise<unknown>;
  children: ReactNode;
}

/** A button that opens a small form. */
export function AskDialog(props: AskDialogProps): ReactNode {
  const { label, question, confirm, variant, icon, onConfirm, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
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
    <>
      <Button variant={variant} icon={icon} onClick={() => dialog.current?.showModal()}>
        {label}
      </Button>
      <dialog
        ref={dialog}
        aria-labelledby={titleId}
        className="bg-surface text-ink m-auto w-[min(34rem,calc(100vw-2rem))] rounded-lg border p-5 shadow-xl backdrop:bg-[#000]/50"
      >
        <form
          className="flex flex-col gap-3"
          onSubmit={(event) => {
            event.preventDefault();
            void submit();
          }}
        >
          <h2 id={titleId} className="text-base font-semibold">
            {question}
          </h2>
          {children}
          <ErrorNotice error={error} />
          <div className="mt-1 flex justify-end gap-2">
            <Button onClick={() => dialog.current?.close()}>Go back</Button>
            <Button type="submit" variant="primary" busy={busy}>
              {confirm}
            </Button>
          </div>
        </form>
      </dialog>
    </>
  );
}
