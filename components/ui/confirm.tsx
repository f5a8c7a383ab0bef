'use client';

import type { LucideIcon } from 'lucide-react';
import { useId, useRef, type ReactNode } from 'react';
import type { Action } from '@/lib/client/hooks';
import { Button, type Variant } from './button';
import { ErrorNotice } from './notice';

interface ConfirmProps {
  label: string;
  question: string;
  /** The word on the button that goes ahead. */
  confirm: string;
  variant?: Variant;
  icon?: LucideIcon;
  action: Action<void>;
  children: ReactNode;
}

/** A button that asks first, for what cannot be taken back. */
export function Confirm(props: ConfirmProps): ReactNode {
  const { label, question, confirm, variant, icon, action, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  return (
    <>
      <Button variant={variant} icon={icon} onClick={() => dialog.current?.showModal()}>
        {label}
      </Button>
      <dialog
        ref={dialog}
        aria-labelledby={titleId}
        className="bg-surface text-ink m-auto w-[min(28rem,calc(100vw-2rem))] rounded-lg border p-5 shadow-xl backdrop:bg-[#000]/50"
      >
        <div className="flex flex-col gap-3">
          <h2 id={titleId} className="text-base font-semibold">
            {question}
          </h2>
          <p>{children}</p>
          <ErrorNotice error={action.error} />
          <div className="mt-1 flex justify-end gap-2">
            <Button onClick={() => dialog.current?.close()}>Go back</Button>
            <Button variant="primary" busy={action.busy} onClick={() => action.run()}>
              {confirm}
            </Button>
          </div>
        </div>
      </dialog>
    </>
  );
}
