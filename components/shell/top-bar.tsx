'use client';

import { LogOut, SunMoon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import type { User } from '@/lib/contract/accounts';
import { IconButton } from '../ui/button';
import { Tabs, type Tab } from '../ui/tabs';
import { Logo } from './logo';

const YEAR_IN_SECONDS = 365 * 24 * 60 * 60;

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  dataset.theme = (dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  document.cookie = `theme=${dataset.theme}; path=/; max-age=${YEAR_IN_SECONDS}; samesite=lax`;
}

export function TopBar({ user, tabs }: { user: User; tabs: Tab[] }): ReactNode {
  const signOut = useAction(
    () => api('DELETE', '/session'),
    () => '/sign-in',
  );
  return (
    <div className="mx-auto flex max-w-7xl flex-wrap items-center gap-x-6 px-4">
      <Link href="/clusters" className="flex h-12 items-center">
        <Logo />
      </Link>
      <div className="min-w-0 max-md:order-last max-md:-mx-2.5 max-md:w-[calc(100%+1.25rem)]">
        <Tabs label="Main" tabs={tabs} bare />
      </div>
      <div className="ml-auto flex items-center">
        <Link
          href="/profile"
          className="hover:bg-sunken max-w-36 truncate rounded-md px-2 py-1.5 sm:max-w-64"
        >
          {user.name} <span className="text-muted max-sm:hidden">· {user.role}</span>
        </Link>
        <IconButton icon={SunMoon} label="Switch between light and dark" onClick={switchTheme} />
        <IconButton icon={LogOut} label="Sign out" onClick={() => signOut.run()} />
      </div>
    </div>
  );
}
