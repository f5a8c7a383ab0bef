import type { ReactNode } from 'react';
import type { Clash } from '@/lib/client/merge-drafts';

/** A field's value as a person would read it, without the keys that only the editor needs. */
function written(value: unknown): string {
  if (value === undefined || value === '') return '(deleted)';
  if (value === null) return '(as generated)';
  if (Array.isArray(value)) return value.map(written).join(value.some(isRecord) ? '\n' : ', ');
  if (!isRecord(value)) return String(value);
  if (value.type === 'generated') {
    return String(value.title || value.id) + (value.edit ? ` (${written(value.edit)})` : '');
  }
  return Object.entries(value)
    .filter(([name, field]) => name !== 'key' && field !== '')
    .map(([name, field]) => `${name}: ${written(field)}`)
    .join('; ');
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function Clashes({ clashes }: { clashes: Clash[] }): ReactNode {
  return (
    <ul aria-label="Clashes" className="flex flex-col gap-2">
      {clashes.map((clash, index) => (
        <li
          key={index}
          className="bg-surface grid grid-cols-1 gap-x-4 gap-y-1 rounded-md border p-3 sm:grid-cols-2"
        >
          <p className="font-semibold sm:col-span-2">{clash.what}</p>
          {(['mine', 'theirs'] as const).map((side) => (
            <p key={side} className="wrap-anywhere whitespace-pre-wrap">
              <span className="text-muted block text-xs">
                {side === 'mine' ? 'Yours' : 'Theirs'}
              </span>
              {written(clash[side])}
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}
