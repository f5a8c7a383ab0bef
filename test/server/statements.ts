// A relay in front of Postgres that counts what every process sends through it.
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { pipeline } from 'node:stream';

export interface Relay {
  url: string;
  statements: number;
  close(): void;
}

/** After the start-up message, each of a client's messages is a type byte, a length and a body. */
function countStatements(client: Socket, relay: Relay): void {
  let rest = Buffer.alloc(0);
  let typeBytes = 0;
  client.on('data', (chunk) => {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= typeBytes + 4 && rest.length >= typeBytes + rest.readInt32BE(typeBytes)) {
      if (typeBytes === 1 && 'QE'.includes(String.fromCharCode(rest[0]!))) relay.statements++;
      rest = rest.subarray(typeBytes + rest.readInt32BE(typeBytes));
      typeBytes = 1;
    }
  });
}

export async function countingRelay(databaseUrl: string): Promise<Relay> {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  const server = createServer({ noDelay: true }, (client) => {
    countStatements(client, relay);
    pipeline(client, connect({ host: '127.0.0.1', port, noDelay: true }), client, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.port = String((server.address() as AddressInfo).port);
  const relay: Relay = { url: url.href, statements: 0, close: () => void server.close() };
  return relay;
}

/** The fewest of three tries, as the server also looks at its outbox once a second. */
export async function statementsOf(relay: Relay, work: () => Promise<unknown>): Promise<number> {
  let fewest = Infinity;
  for (let attempt = 0; attempt < 3; attempt++) {
    relay.statements = 0;
    await work();
    fewest = Math.min(fewest, relay.statements);
  }
  return fewest;
}
