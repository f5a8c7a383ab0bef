// Usage: node etcd-as-host.js ADDRESS COMMAND
// The lab's members share one loopback. While COMMAND runs, 127.0.0.1 leads to the member at ADDRESS.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [address, command] = process.argv.slice(2);
for (const port of [2379, 2383]) {
  const server = createServer((client) =>
    pipeline(client, connect(port, address), client, () => {}),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
}
const [status] = await once(spawn('sh', ['-c', command], { stdio: 'inherit' }), 'exit');
process.exit(status ?? 1);
