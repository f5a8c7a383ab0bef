'use client';

import { Search } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { Destination, Entry } from './palette-entries';
import { PaletteSearch } from './palette-search';
import { switchTheme } from './theme';

interface PaletteProps {
  pages: Destination[];
  shortcuts: Destination[];
  signOut(): void;
}

export function Palette({ pages, shortcuts, signOut }: PaletteProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [open, setOpen] = useState(false);

  useEffect(() => {
    function toggle(event: KeyboardEvent): void {
      const { ctrlKey, metaKey, altKey, shiftKey, key } = event;
      if (!(ctrlKey || metaKey) || altKey || shiftKey || key?.toLowerCase() !== 'k') return;
      event.preventDefault();
      setOpen((was) => !was);
    }
    addEventListener('keydown', toggle);
    return () => removeEventListener('keydown', toggle);
  }, []);

  useEffect(() => {
    if (open) dialog.current?.showModal();
    else dialog.current?.close();
  }, [open]);

  const fixed: Entry[] = [
    ...[...pages, { href: '/profile', label: 'Your account' }].map((page) => ({
      kind: 'Page',
      ...page,
    })),
    ...shortcuts.map((shortcut) => ({ kind: 'Action', ...shortcut })),
    { kind: 'Action', label: 'Switch between light and dark', run: switchTheme },
    { kind: 'Action', label: 'Sign out', run: signOut },
  ];
  return (
    <>
      <button
        type="button"
        aria-keyshortcuts="Control+K Meta+K"
        className="text-muted hover:bg-sunken hover:text-ink flex h-8 items-center gap-2 rounded-md px-2 sm:mr-1 sm:border"
        onClick={() => setOpen(true)}
      >
        <Search />
        <span className="max-sm:sr-only">Go to</span>
        <kbd aria-hidden className="font-sans text-xs max-sm:hidden">
          Ctrl K
        </kbd>
      </button>
      <dialog
        ref={dialog}
        aria-label="Command palette"
        className="bg-surface text-ink mx-auto mt-[12vh] w-[min(36rem,calc(100vw-2rem))] rounded-lg border shadow-xl backdrop:bg-[#000]/50"
        onCancel={() => setOpen(false)}
        onClick={({ target }) => target === dialog.current && setOpen(false)}
      >
        {open && <PaletteSearch fixed={fixed} close={() => setOpen(false)} />}
      </dialog>
    </>
  );
}
