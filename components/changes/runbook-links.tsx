import { Download, Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiUrl } from '@/lib/client/api';
import { buttonClass } from '../ui/button';

export const revisionUrl = (changeId: string, revision: number | 'draft'): string =>
  apiUrl(`/changes/${changeId}/revisions/${revision}`);

const DOWNLOADS = { markdown: 'Markdown', html: 'HTML', json: 'JSON' };

export function RunbookLinks({ url, hasPatch }: { url: string; hasPatch?: boolean }): ReactNode {
  return (
    <>
      <a href={`${url}/runbook`} target="_blank" className={buttonClass()}>
        <Printer />
        Print runbook
      </a>
      <a href={`${url}/runbook?format=sheet`} target="_blank" className={buttonClass()}>
        <Printer />
        Print sheet
      </a>
      {Object.entries(DOWNLOADS).map(([format, label]) => (
        <a
          key={format}
          href={`${url}/runbook?format=${format}`}
          download
          aria-label={`Download ${label}`}
          className={`${buttonClass('quiet')} px-2! ${format === 'json' ? 'max-sm:hidden' : ''}`}
        >
          <Download />
          {label}
        </a>
      ))}
      {hasPatch && (
        <a
          href={`${url}/patch`}
          download
          aria-label="Download change.patch"
          className={`${buttonClass('quiet')} px-2! max-sm:hidden`}
        >
          <Download />
          Patch
        </a>
      )}
    </>
  );
}
