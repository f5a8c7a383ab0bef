'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';

export interface Tab {
  href: string;
  label: string;
  /** Overrides the default, which is the tab whose address is the longest start of the page's. */
  current?: boolean;
}

export function Tabs({
  label,
  tabs,
  bare,
}: {
  label: string;
  tabs: Tab[];
  bare?: boolean;
}): ReactNode {
  const path = usePathname();
  const closest = tabs
    .filter(({ href }) => path === href || path.startsWith(`${href}/`))
    .sort((a, b) => b.href.length - a.href.length)[0];
  return (
    <nav
      aria-label={label}
      className={`flex flex-wrap ${bare ? '' : 'shadow-[inset_0_-1px_var(--color-line)]'}`}
    >
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          aria-current={(tab.current ?? tab === closest) ? 'page' : undefined}
          className={`text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink flex items-center border-b-2 border-transparent px-2.5 font-medium whitespace-nowrap -outline-offset-2 sm:px-3 h-10 ${bare ? 'sm:h-12' : ''}`}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
