// The built server on a Postgres of its own, with a relay between them that counts statements.
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { PrivatePostgres } from '@/lib/server/launcher/private-postgres';
import { serve } from '@/test/server/serve';
import { inventoryFiles, TAG } from './clusters';
import { inScratchFolder } from './measure';

export const PASSWORD = 'a password for the benchmark';

export class Visitor {
  private cookie = '';

  constructor(readonly origin: string) {}

  /** Throws on anything but success. */
  async request(path: string, init: RequestInit = {}): Promise<string> {
    const headers = { 'content-type': 'application/json', cookie: this.cookie, ...init.headers };
    const response = await fetch(this.origin + path, { ...init, headers, redirect: 'error' });
    this.cookie = response.headers.getSetCookie()[0]?.split(';')[0] ?? this.cookie;
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${text.slice(0, 300)}`);
    return text;
  }

  async api<Reply = { id: string }>(method: string, path: string, body?: unknown): Promise<Reply> {
    return JSON.parse(await this.request(`/api/v1${path}`, { method, body: JSON.stringify(body) }));
  }

  async addCluster(name: string, hosts: number): Promise<string> {
    const files = Object.entries(inventoryFiles(hosts, 'ini')).map(([path, text]) => ({
      path,
      base64: Buffer.from(text).toString('base64'),
    }));
    const cluster = { name, tag: TAG, inventoryPath: 'inventory/hosts.ini', upload: { files } };
    return (await this.api('POST', '/clusters', cluster)).id;
  }
}

/** After the start-up message, each of a client's messages is a type byte, a length and a body. */
function countStatements(client: Socket, counter: { statements: number }): void {
  let rest = Buffer.alloc(0);
  let typeBytes = 0;
  client.on('data', (chunk) => {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= typeBytes + 4 && rest.length >= typeBytes + rest.readInt32BE(typeBytes)) {
      if (typeBytes === 1 && 'QE'.includes(String.fromCharCode(rest[0]!))) counter.statements++;
      rest = rest.subarray(typeBytes + rest.readInt32BE(typeBytes));
      typeBytes = 1;
    }
  });
}

export interface Dashboard {
  admin: Visitor;
  databaseUrl: string;
  pid: number;
  /** Counts only with `counting`, which slows the database's answers. */
  counter: { statements: number };
}

export function withDashboard<T>(
  work: (dashboard: Dashboard) => Promise<T>,
  { counting = false } = {},
): Promise<T> {
  return inScratchFolder(async (folder) => {
    const postgres = await PrivatePostgres.start(folder);
    const url = new URL(postgres.url);
    const port = Number(url.port);
    const counter = { statements: 0 };
    const relay = createServer({ noDelay: true }, (client) => {
      countStatements(client, counter);
      pipeline(client, connect({ host: '127.0.0.1', port, noDelay: true }), client, () => {});
    });
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    if (counting) url.port = String((relay.address() as AddressInfo).port);
    const env = { DATABASE_URL: url.href, QUORATE_LOG_LEVEL: 'warn' };
    const server = await serve(['--data-dir', join(folder, 'app')], env);
    try {
      const admin = new Visitor(server.origin);
      await admin.api('POST', '/setup', {
        name: 'Admin',
        email: 'admin@example.com',
        password: PASSWORD,
      });
      return await work({ admin, databaseUrl: postgres.url, pid: server.pid, counter });
    } finally {
      await server.stop();
      relay.close();
      await postgres.stop();
    }
  });
}
