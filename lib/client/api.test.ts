import { afterEach, expect, test, vi } from 'vitest';
import { api } from './api';

afterEach(() => vi.unstubAllGlobals());

test('a write is sent once while it is under way, and again after that', async () => {
  let made = 0;
  vi.stubGlobal('fetch', async () => Response.json(++made));
  const post = (reason: string) => api('POST', '/freezes', { reason });
  expect(await Promise.all([post('a'), post('a'), post('b')])).toEqual([1, 1, 2]);
  expect(await post('b')).toBe(3);
});

test('a write that failed can be tried again', async () => {
  const fetch = vi.fn().mockRejectedValueOnce(new Error()).mockResolvedValue(Response.json(1));
  vi.stubGlobal('fetch', fetch);
  await expect(api('POST', '/freezes')).rejects.toThrow('cannot be reached');
  expect(await api('POST', '/freezes')).toBe(1);
});
