'use client';

import { useState } from 'react';
import * as z from 'zod';
import { useInBrowser } from '@/lib/client/hooks';
import { readFromTab, writeToTab } from '@/lib/client/tab-storage';

/** Typed text that survives a reload. */
export function useKeptText(changeId: string, name: string): [string, (text: string) => void] {
  const key = `run-${changeId}-${name}`;
  const inBrowser = useInBrowser();
  const [typed, setTyped] = useState<{ key: string; text: string }>();
  const kept = (): string => (inBrowser && readFromTab(key, z.string())) || '';
  function setText(text: string): void {
    setTyped({ key, text });
    writeToTab(key, text || null);
  }
  return [typed?.key === key ? typed.text : kept(), setText];
}
