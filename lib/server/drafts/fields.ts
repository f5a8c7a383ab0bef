// Reading the text of the editor's fields.
import { InputError } from '@/lib/core/model';

export function refuse(cause: string): never {
  throw new InputError({ cause });
}

export const words = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

export function needed(text: string, cause: string): string {
  return text.trim() || refuse(cause);
}

/** Trimmed, and without those that are empty. */
export function filledIn<Name extends string>(
  fields: Partial<Record<Name, string>> = {},
): Partial<Record<Name, string>> {
  const trimmed = Object.entries<string | undefined>(fields).map(([name, text = '']) => [
    name,
    text.trim(),
  ]);
  return Object.fromEntries(trimmed.filter(([, text]) => text !== ''));
}
