'use client';

import { History } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useEffect, useSyncExternalStore, type ReactNode } from 'react';
import { count } from '@/lib/client/format';

const MINUTE_MS = 60_000;
const TICK_MS = 20_000;

function everyTick(notify: () => void): () => void {
  const timer = setInterval(notify, TICK_MS);
  return () => clearInterval(timer);
}

function ageText(at: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(at)) / MINUTE_MS);
  if (minutes < 1) return 'just now';
  if (minutes < 120) return `${minutes} min ago`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours} h ago` : `${count(Math.floor(hours / 24), 'day')} ago`;
}

/** How long ago something was seen. It keeps counting while the page is open. */
export function Age({ at, stale }: { at: string; stale?: boolean }): ReactNode {
  const read = (): string => ageText(at);
  const text = useSyncExternalStore(everyTick, read, read);
  return (
    <span
      className={`inline-flex items-center gap-1 whitespace-nowrap ${stale ? 'text-warn' : 'text-muted'}`}
    >
      {stale && <History className="size-3.5" />}
      <time dateTime={at} title={at} suppressHydrationWarning>
        {text}
      </time>
      {stale && <span className="sr-only">, too old to rely on</span>}
    </span>
  );
}

/** A page that is left open must not go on showing a green that has grown old. */
export function KeepFresh(): ReactNode {
  const router = useRouter();
  useEffect(() => {
    async function refresh(): Promise<void> {
      if (document.hidden) return;
      // Refreshing against a server that is down would replace the page with the browser's error.
      const health = await fetch('/api/health').catch(() => undefined);
      if (health?.ok) router.refresh();
    }
    const timer = setInterval(refresh, MINUTE_MS);
    document.addEventListener('visibilitychange', refresh);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', refresh);
    };
  }, [router]);
  return null;
}
