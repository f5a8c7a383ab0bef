'use client';

import { keepPreviousData, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { LoaderCircle, Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { readerTimeZone } from '@/lib/client/format';
import { useDebounced } from '@/lib/client/hooks';
import type { SearchResult } from '@/lib/contract/search';
import { paletteEntries, type Entry } from './palette-entries';

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const searchFor = (q: string): { queryKey: string[]; queryFn(): Promise<SearchResult> } => ({
  queryKey: ['search', q],
  queryFn: () => api('GET', `/search?${new URLSearchParams({ q })}`),
});

const keyOf = (entry: Entry): string => ('href' in entry ? entry.href : entry.label);

export function PaletteSearch({ fixed, close }: { fixed: Entry[]; close(): void }): ReactNode {
  const id = useId();
  const router = useRouter();
  const queries = useQueryClient();
  const [text, setText] = useState('');
  // By key, so that results which arrive later do not move the choice.
  const [chosen, setChosen] = useState<string>();
  const search = useQuery({
    ...searchFor(useDebounced(text, 100)),
    placeholderData: keepPreviousData,
  });

  function go(href: string): void {
    router.push(href);
    close();
  }
  const creation = useMutation({
    mutationFn: (clusterId: string) =>
      api<{ id: string }>('POST', `/clusters/${clusterId}/changes`, {
        window: { timeZone: readerTimeZone() },
      }),
    onSuccess: (change) => go(`/changes/${change.id}`),
  });
  const entriesFor = (found?: SearchResult): Entry[] =>
    paletteEntries({ text, fixed, found, newChange: creation.mutate });
  const entries = entriesFor(search.data);
  const active = Math.max(
    0,
    entries.findIndex((entry) => keyOf(entry) === chosen),
  );

  function choose(entry: Entry | undefined): void {
    if (!entry || creation.isPending) return;
    if ('href' in entry) return go(entry.href);
    entry.run();
    // Creating a change closes the palette itself, as it may have a failure to show.
    if (fixed.includes(entry)) close();
  }

  async function onKeyDown(event: KeyboardEvent): Promise<void> {
    const step = STEPS[event.key];
    if (event.nativeEvent.isComposing || !(step || event.key === 'Enter')) return;
    event.preventDefault();
    if (step) {
      const next = entries.at((active + step) % entries.length);
      return setChosen(next && keyOf(next));
    }
    if (entries[active]) return choose(entries[active]);
    // Enter can come before the search has answered.
    choose(entriesFor(await queries.fetchQuery(searchFor(text)).catch(() => undefined))[0]);
  }

  const busy = search.isFetching || creation.isPending;
  const failure = creation.error ?? search.error;
  return (
    <>
      <div className="text-muted flex items-center gap-2.5 border-b px-4">
        {busy ? <LoaderCircle className="animate-spin" /> : <Search />}
        <input
          role="combobox"
          aria-label="Search pages, clusters, changes and actions"
          aria-expanded={entries.length > 0}
          aria-controls={id}
          aria-activedescendant={entries.length > 0 ? `${id}-${active}` : undefined}
          placeholder="A page, cluster, change or action"
          autoComplete="off"
          spellCheck={false}
          maxLength={200}
          className="text-ink placeholder:text-muted h-12 min-w-0 flex-1 text-base outline-none"
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setChosen(undefined);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <ul
        id={id}
        role="listbox"
        aria-label="Results"
        className="max-h-[55dvh] overflow-y-auto p-1.5 empty:hidden"
      >
        {entries.map((entry, index) => (
          <li
            key={keyOf(entry)}
            id={`${id}-${index}`}
            ref={(item) => void (index === active && item?.scrollIntoView({ block: 'nearest' }))}
            role="option"
            aria-selected={index === active}
            className="aria-selected:bg-accent-soft flex cursor-pointer items-baseline justify-between gap-4 rounded-md px-2.5 py-2"
            onPointerMove={() => setChosen(keyOf(entry))}
            onClick={() => choose(entry)}
          >
            <span className="truncate">{entry.label}</span>{' '}
            <span className="text-muted shrink-0 text-xs">{entry.kind}</span>
          </li>
        ))}
      </ul>
      <p role="status" className="text-muted px-4 py-3 empty:hidden">
        {failure?.message ?? (entries.length === 0 && (busy ? 'Searching…' : 'Nothing matches.'))}
      </p>
    </>
  );
}
