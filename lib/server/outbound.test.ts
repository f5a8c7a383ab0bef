import { afterAll, expect, it, vi } from 'vitest';
import { behindProxy } from '@/test/server/proxy';
import { startReceiver } from '@/test/server/receiver';
import { followProxyVariables } from './outbound';

const receiver = await startReceiver();
afterAll(() => receiver.stop());

it('forwards plain HTTP through the proxy, and asks it for a tunnel for HTTPS', async () => {
  const asked = await behindProxy();
  expect((await fetch(`${receiver.origin}/a?b`, { method: 'POST', body: 'c' })).status).toBe(200);
  await expect(fetch(receiver.origin.replace('http', 'https'))).rejects.toThrow();
  expect(asked).toEqual([
    `POST ${receiver.origin}/a?b`,
    `CONNECT ${new URL(receiver.origin).host}`,
  ]);
  expect(receiver.calls).toMatchObject([{ path: '/a?b', body: 'c' }]);
});

it('goes straight to what NO_PROXY names', async () => {
  const asked = await behindProxy({ noProxy: '.example.com,127.0.0.1' });
  expect((await fetch(receiver.origin)).status).toBe(200);
  expect(asked).toEqual([]);
});

it('names a proxy variable that is no address, without quoting it', () => {
  vi.stubEnv('https_proxy', 'user:hunter2@127.0.0.1:1');
  expect(followProxyVariables).toThrow(/^HTTPS_PROXY and HTTP_PROXY must be addresses [^@]+$/);
  vi.unstubAllEnvs();
});
