'use client';

import { useState } from 'react';
import { useAction, type Action } from './hooks';

interface Versioned<Values> {
  values: Values;
  version: number;
}

export interface VersionedForm<Values> {
  values: Values;
  edit(change: Partial<Values>): void;
  /** `succeeded` holds only while the form shows what it saved. */
  save: Action<unknown>;
}

/**
 * A form over something that others edit too. Untouched, it follows the page's newest data. An edit
 * is sent with the version that it began from, so the server refuses it if that is no longer the last.
 */
export function useVersionedForm<Values extends object>(
  saved: Versioned<Values>,
  send: (values: Values, version: number) => Promise<{ version: number }>,
): VersionedForm<Values> {
  const [edited, setEdited] = useState<Versioned<Values>>();
  const [sent, setSent] = useState<Versioned<Values>>();
  const shown = edited ?? (sent && sent.version > saved.version ? sent : saved);

  const action = useAction<unknown>(async () => {
    const { version } = await send(shown.values, shown.version);
    setSent({ values: shown.values, version });
    // What was typed while the save was under way is an edit of the new version.
    setEdited((now) => (now && now.values !== shown.values ? { ...now, version } : undefined));
  });
  const isSaved = !edited && sent?.version === shown.version;
  return {
    values: shown.values,
    edit: (change) => setEdited({ ...shown, values: { ...shown.values, ...change } }),
    save: { ...action, succeeded: action.succeeded && isSaved },
  };
}
