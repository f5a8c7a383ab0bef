import { beforeEach, expect, it, vi } from 'vitest';
import * as z from 'zod';
import { seal, unseal } from './encryption';

beforeEach(() => {
  vi.stubEnv('QUORATE_SECRET', 'a'.repeat(32));
});

it('gives back any text, from different bytes each time', () => {
  const text = 'pass\0word \ud800 암호';
  expect(unseal(seal(text), z.string())).toBe(text);
  expect(seal(text)).not.toEqual(seal(text));
});

it('refuses a changed byte and another secret', () => {
  const sealed = seal('text');
  const changed = sealed.with(-1, sealed.at(-1) ^ 1);
  expect(() => unseal(changed, z.string())).toThrow(/authenticate/);

  vi.stubEnv('QUORATE_SECRET', 'b'.repeat(32));
  expect(() => unseal(sealed, z.string())).toThrow(/authenticate/);
});
