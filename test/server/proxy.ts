import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { onTestFinished, vi } from 'vitest';
import { followProxyVariables } from '@/lib/server/outbound';

/**
 * Sends this test's `fetch` through a proxy on loopback, and returns what that is asked.
 * It forwards plain HTTP to loopback only, and refuses every tunnel.
 */
export async function behindProxy({ noProxy = '' } = {}): Promise<string[]> {
  const asked: string[] = [];
  const server = createServer((incoming, reply) => {
    const { method, url, headers } = incoming;
    asked.push(`${method} ${url}`);
    const { port, pathname, search } = new URL(url);
    const onward = { host: '127.0.0.1', port, path: pathname + search, method, headers };
    const forwarded = request(onward, (answer) => {
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(forwarded.on('error', () => reply.writeHead(502).end()));
  });
  server.on('connect', ({ url }, socket) => {
    asked.push(`CONNECT ${url}`);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const variables = { HTTP_PROXY: origin, HTTPS_PROXY: origin, NO_PROXY: noProxy };
  for (const [name, value] of Object.entries(variables)) {
    vi.stubEnv(name, value);
    vi.stubEnv(name.toLowerCase(), undefined);
  }
  const direct = getGlobalDispatcher();
  followProxyVariables();
  onTestFinished(() => {
    setGlobalDispatcher(direct);
    vi.unstubAllEnvs();
    server.close();
    server.closeAllConnections();
  });
  return asked;
}
