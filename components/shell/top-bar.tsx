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
import { Palette } from './palette';
import type { Destination } from './palette-entries';
import { switchTheme } from './theme';

interface TopBarProps {
  user: User;
  tabs: Tab[];
  /** What the palette offers besides the tabs. */
  shortcuts: Destination[];
}

export function TopBar({ user, tabs, shortcuts }: TopBarProps): ReactNode {
  const signOut = useAction(
    () => api('DELETE', '/session'),
    () => '/sign-in',
  );
  return (
    <div className="mx-auto flex max-w-7xl flex-wrap items-center gap-x-4 px-4">
      <Link href="/clusters" className="flex h-12 items-center">
        <Logo />
      </Link>
      <div className="min-w-0 max-xl:order-last max-xl:-mx-2.5 max-xl:w-[calc(100%+1.25rem)]">
        <Tabs label="Main" tabs={tabs} bare />
      </div>
      <div className="ml-auto flex items-center">
        <Palette pages={tabs} shortcuts={shortcuts} signOut={() => signOut.run()} />
        <Link
          href="/profile"
          className="hover:bg-sunken max-w-28 truncate rounded-md px-2 py-1.5 sm:max-w-52"
        >
          {user.name}
          {user.role && <span className="text-muted max-sm:hidden"> · {user.role}</span>}
        </Link>
        <IconButton icon={SunMoon} label="Switch between light and dark" onClick={switchTheme} />
        <IconButton icon={LogOut} label="Sign out" onClick={() => signOut.run()} />
      </div>
    </div>
  );
}
