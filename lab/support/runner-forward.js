// Usage: node runner-forward.js PORT=TARGET…
// Inside the lab's network, leads 127.0.0.1:PORT to a Unix socket, or to the same port of an address.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

for (const [port, target] of process.argv.slice(2).map((pair) => pair.split('='))) {
  const to = target.startsWith('/') ? { path: target } : { host: target, port };
  const server = createServer((client) => pipeline(client, connect(to), client, () => {}));
  await once(server.listen(port, '127.0.0.1'), 'listening');
}
console.log('ready');
