import type { ReactNode } from 'react';
import { Card } from '../ui/layout';
import { Logo } from './logo';

interface FrontDoorProps {
  title: string;
  lead: string;
  children: ReactNode;
}

/** The frame of the pages that have no navigation. */
export function FrontDoor({ title, lead, children }: FrontDoorProps): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-5 px-4 py-10">
      <Logo />
      <div>
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        <p className="text-muted mt-1">{lead}</p>
      </div>
      <Card>{children}</Card>
    </main>
  );
}
