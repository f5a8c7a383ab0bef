'use client';

import { useState } from 'react';
import type { z } from 'zod';
import { useInBrowser } from './hooks';
import { readFromTab, writeToTab } from './tab-storage';

/** State that survives a reload and Back. Setting it to null forgets it. */
export function useKept<T>(
  key: string,
  schema: z.ZodType<T>,
  empty: T,
): [T, (value: T | null) => void] {
  const inBrowser = useInBrowser();
  const [typed, setTyped] = useState<{ key: string; value: T | null }>();
  const kept = (): T | undefined => (inBrowser ? readFromTab(key, schema) : undefined);
  function set(value: T | null): void {
    setTyped({ key, value });
    writeToTab(key, value);
  }
  return [(typed?.key === key ? typed.value : kept()) ?? empty, set];
}
