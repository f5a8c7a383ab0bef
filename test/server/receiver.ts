import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A webhook's other end, on loopback. Set `status` to change its answer. */
export async function startReceiver() {
  const server = createServer(async (request, response) => {
    receiver.calls.push({ path: request.url, headers: request.headers, body: await text(request) });
    response.writeHead(receiver.status, { location: '/elsewhere' }).end('the receiver’s own words');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const receiver = {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls: [],
    status: 200,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  return receiver;
}
