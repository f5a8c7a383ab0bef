import type { ReactNode } from 'react';
import { typedSecretIn } from '@/lib/core/model';
import { Notice } from '../ui/notice';

/** Commands and prose are stored as typed, so the author is told while typing them. */
export function SecretWarning({ texts }: { texts: (string | undefined)[] }): ReactNode {
  const secret = texts.map((text) => typedSecretIn(text ?? '')).find(Boolean);
  if (!secret) return null;
  return (
    <Notice tone="warn" role="status" title={`This seems to hold ${secret}`}>
      <p>
        Once it is saved, everyone who can see the change can read it. Name a variable or a file
        instead.
      </p>
    </Notice>
  );
}
