import type { ReactNode } from 'react';
import { Mono } from '../ui/text';

const SHOWN = 12;

export function HostNames({ names }: { names: string[] }): ReactNode {
  const more = names.length - SHOWN;
  return (
    <>
      <Mono>{names.slice(0, SHOWN).join(', ')}</Mono>
      {more > 0 && <span className="text-muted"> and {more.toLocaleString('en')} more</span>}
    </>
  );
}
