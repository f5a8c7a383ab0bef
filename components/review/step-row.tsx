'use client';

import { ChevronRight } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { useInBrowser } from '@/lib/client/hooks';

interface StepRowProps {
  anchor: string;
  title: ReactNode;
  marks: ReactNode;
  /** Always shown, beside the title where there is room. */
  beside?: ReactNode;
  startsOpen: boolean;
  children: ReactNode;
}

/** Not a `<details>`, whose summary could not hold the command and its Copy button. */
export function StepRow(props: StepRowProps): ReactNode {
  const { anchor, title, marks, beside, startsOpen, children } = props;
  const [open, setOpen] = useState(startsOpen);
  const id = useId();
  // The server need not render what starts hidden.
  const hasBody = useInBrowser() || open;
  const columns = beside ? 'lg:grid-cols-[18rem_minmax(0,1fr)]' : '';
  return (
    <li id={anchor} className="target:bg-accent-soft/50 px-4 py-0.5 max-lg:py-1.5">
      <div className={`grid grid-cols-1 items-start gap-x-3 ${columns}`}>
        <div className={`flex flex-wrap items-center gap-x-2 ${beside ? 'lg:min-h-8' : ''}`}>
          <button
            type="button"
            aria-expanded={open}
            aria-controls={id}
            onClick={() => setOpen(!open)}
            className="flex min-h-6 items-start gap-1 py-0.5 text-left text-[13px] font-medium"
          >
            <ChevronRight className={`text-muted mt-0.5 size-3.5 ${open ? 'rotate-90' : ''}`} />
            <span className="min-w-0">{title}</span>
          </button>
          {marks}
        </div>
        {beside}
      </div>
      <div id={id} hidden={!open} className="flex flex-col gap-2.5 py-2 sm:pl-5">
        {hasBody && children}
      </div>
    </li>
  );
}
