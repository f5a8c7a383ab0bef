'use client';

import { useState, type ReactNode } from 'react';
import { ApiError } from '@/lib/client/api';
import { useInBrowser, type Action } from '@/lib/client/hooks';
import { Button } from './button';
import { ErrorNotice } from './notice';

export type FormValues = Record<string, FormDataEntryValue>;

interface FormProps {
  action: Action<FormValues>;
  submit: string;
  /** Shown beside the button once the action has succeeded, until a field is edited. */
  success?: string;
  children: ReactNode;
}

/** Sends its named fields to `action`, and keeps what was typed if that fails. */
export function Form({ action, submit, success, children }: FormProps): ReactNode {
  const ready = useInBrowser();
  const [edited, setEdited] = useState(false);
  const isOutdated = action.error instanceof ApiError && action.error.code === 'version-conflict';
  return (
    <form
      method="post"
      className="flex flex-col gap-4"
      onChange={() => setEdited(true)}
      onSubmit={(event) => {
        event.preventDefault();
        setEdited(false);
        action.run(Object.fromEntries(new FormData(event.currentTarget)));
      }}
    >
      {children}
      <ErrorNotice error={action.error} />
      <div className="flex items-center gap-3">
        <Button type="submit" variant="primary" busy={action.busy} disabled={!ready}>
          {submit}
        </Button>
        {isOutdated && <Button onClick={() => location.reload()}>Reload</Button>}
        <span role="status" className="text-muted">
          {action.succeeded && !action.busy && !edited && success}
        </span>
      </div>
    </form>
  );
}
