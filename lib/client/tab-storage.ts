// What is typed and not yet on the server survives a reload here, and ends with the tab.
import type { z } from 'zod';

export function readFromTab<T>(key: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(sessionStorage.getItem(`quorate-${key}`) ?? ''));
  } catch {
    return undefined;
  }
}

export function writeToTab(key: string, value: unknown): void {
  try {
    if (value === null) sessionStorage.removeItem(`quorate-${key}`);
    else sessionStorage.setItem(`quorate-${key}`, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden, which loses nothing while the page stays open.
  }
}
