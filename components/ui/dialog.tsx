'use client';

import type { LucideIcon } from 'lucide-react';
import { useId, useState, type ReactNode, type RefObject } from 'react';
import { flushSync } from 'react-dom';
import { Button, type Variant } from './button';

export interface DialogProps {
  label: string;
  question: string;
  /** The word on the button that goes ahead. */
  confirm: string;
  variant?: Variant;
  icon?: LucideIcon;
  children: ReactNode;
}

interface FrameProps extends Omit<DialogProps, 'confirm'> {
  ref: RefObject<HTMLDialogElement | null>;
}

/** A button, and the modal dialog that it opens. */
export function DialogFrame({
  ref,
  label,
  question,
  variant,
  icon,
  children,
}: FrameProps): ReactNode {
  const titleId = useId();
  // A dialog may have a field for each of thousands of hosts, and most are never opened.
  const [wasOpened, setOpened] = useState(false);
  function open(): void {
    // Opening moves the focus to the first field, which must be there by then.
    flushSync(() => setOpened(true));
    ref.current?.showModal();
  }
  return (
    <>
      <Button variant={variant} icon={icon} onClick={open}>
        {label}
      </Button>
      <dialog
        ref={ref}
        aria-labelledby={titleId}
        className="bg-surface text-ink m-auto w-[min(32rem,calc(100vw-2rem))] rounded-lg border p-5 shadow-xl backdrop:bg-[#000]/50"
      >
        <h2 id={titleId} className="mb-3 text-base font-semibold">
          {question}
        </h2>
        {wasOpened && children}
      </dialog>
    </>
  );
}

/** `children` is the button that goes ahead. */
export function DialogButtons({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="mt-1 flex justify-end gap-2">
      <Button onClick={({ currentTarget }) => currentTarget.closest('dialog')?.close()}>
        Go back
      </Button>
      {children}
    </div>
  );
}
