'use client';

import type { ReactNode } from 'react';
import { useInBrowser, type Action } from '@/lib/client/hooks';
import { Button } from './button';
import { ErrorNotice } from './notice';

export type FormValues = Record<string, FormDataEntryValue>;

interface FormProps {
  action: Action<FormValues>;
  submit: string;
  /** Shown beside the button once the action has succeeded. */
  success?: string;
  children: ReactNode;
}

/** Sends its named fields to `action`, and keeps what was typed if that fails. */
export function Form({ action, submit, success, children }: FormProps): ReactNode {
  const ready = useInBrowser();
  return (
    <form
      method="post"
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        action.run(Object.fromEntries(new FormData(event.currentTarget)));
      }}
    >
      {children}
      <ErrorNotice error={action.error} />
      <div className="flex items-center gap-3">
        <Button type="submit" variant="primary" busy={action.busy} disabled={!ready}>
          {submit}
        </Button>
        <span role="status" className="text-muted">
          {action.succeeded && !action.busy && success}
        </span>
      </div>
    </form>
  );
}
