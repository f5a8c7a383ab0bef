// The built server on a Postgres of its own, with a relay between them that counts statements.
import { join } from 'node:path';
import { PrivatePostgres } from '@/lib/server/launcher/private-postgres';
import { serve } from '@/test/server/serve';
import { countingRelay, type Relay } from '@/test/server/statements';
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

export interface Dashboard {
  admin: Visitor;
  databaseUrl: string;
  pid: number;
  /** Counts only with `counting`, which slows the database's answers. */
  relay: Relay;
}

export function withDashboard<T>(
  work: (dashboard: Dashboard) => Promise<T>,
  { counting = false, checkout = '.' } = {},
): Promise<T> {
  return inScratchFolder(async (folder) => {
    const postgres = await PrivatePostgres.start(folder);
    const relay = await countingRelay(postgres.url);
    const env = { DATABASE_URL: counting ? relay.url : postgres.url, QUORATE_LOG_LEVEL: 'warn' };
    const server = await serve(['--data-dir', join(folder, 'app')], env, checkout);
    try {
      const admin = new Visitor(server.origin);
      await admin.api('POST', '/setup', {
        name: 'Admin',
        email: 'admin@example.com',
        password: PASSWORD,
      });
      return await work({ admin, databaseUrl: postgres.url, pid: server.pid, relay });
    } finally {
      await server.stop();
      relay.close();
      await postgres.stop();
    }
  });
}
