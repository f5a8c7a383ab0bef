'use client';

import { useMutation } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useEffect, useState, useSyncExternalStore, useTransition } from 'react';

export interface Action<Input> {
  run(input: Input): void;
  /** True until the page shows the outcome. */
  busy: boolean;
  succeeded: boolean;
  error: Error | null;
}

/** Sends a change to the API, then loads the page again, or the page that `next` names. */
export function useAction<Input = void, Reply = unknown>(
  send: (input: Input) => Promise<Reply>,
  next?: (reply: Reply) => string,
): Action<Input> {
  const router = useRouter();
  const [navigating, startTransition] = useTransition();
  const mutation = useMutation({
    mutationFn: send,
    onSuccess: (reply) =>
      startTransition(() => {
        if (next) router.push(next(reply));
        router.refresh();
      }),
  });
  return {
    run: mutation.mutate,
    busy: mutation.isPending || navigating,
    succeeded: mutation.isSuccess,
    error: mutation.error,
  };
}

export function useDebounced<T>(value: T, milliseconds = 300): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

const neverChanges = () => (): void => undefined;

/** False on the server and during hydration, where the browser's zone and storage are unknown. */
export function useInBrowser(): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
}

const MOST_ROWS_ON_SERVER = 200;

/** A long list is left to the browser: the server would hold up everyone else while it rendered. */
export function useMayRender(rows: readonly unknown[]): boolean {
  return useInBrowser() || rows.length <= MOST_ROWS_ON_SERVER;
}
