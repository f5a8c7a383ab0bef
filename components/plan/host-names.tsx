import type { ReactNode } from 'react';
import { Mono } from '../ui/text';

export function HostNames({ names, most = 12 }: { names: string[]; most?: number }): ReactNode {
  const more = names.length - most;
  return (
    <>
      <Mono>{names.slice(0, most).join(', ')}</Mono>
      {more > 0 && <span className="text-muted"> and {more.toLocaleString('en')} more</span>}
    </>
  );
}
