// Debian's PgBouncer in transaction mode, in front of the tests' Postgres.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { inject, vi, type TestContext } from 'vitest';
import { needProgram } from '@/lab/support/programs';
import { postgresUser } from '@/lib/server/launcher/postgres-binaries';
import { sql } from './database';
import { temporaryFolder } from './serve';

/** Only root has this folder in its PATH. */
const DEBIAN_PROGRAM = '/usr/sbin/pgbouncer';

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Runs until the test ends. Returns what turns a database's address into its pooled one. */
export async function startPgBouncer(context: TestContext): Promise<(url: string) => string> {
  const program = existsSync(DEBIAN_PROGRAM) ? DEBIAN_PROGRAM : needProgram(context, 'pgbouncer');
  const postgres = new URL(inject('postgresUrl'));
  const [folder, port] = [temporaryFolder(), await freePort()];
  const file = join(folder, 'pgbouncer.ini');
  chmodSync(folder, 0o755);
  writeFileSync(
    file,
    `[databases]
* = host=127.0.0.1 port=${postgres.port} user=${postgres.username} password=${postgres.password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
; A client gets another server connection for each transaction.
server_round_robin = 1
`,
  );
  const child = spawn(program, [file], { ...postgresUser(), cwd: '/', stdio: 'ignore' });
  const ended = once(child, 'close');
  context.onTestFinished(async () => {
    child.kill('SIGQUIT');
    await ended;
    rmSync(folder, { recursive: true });
  });

  const pooled = (url: string): string => Object.assign(new URL(url), { port }).href;
  await vi.waitFor(() => sql(pooled(postgres.href), 'SELECT 1'), { timeout: 60_000 });
  return pooled;
}
