import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  closeSync,
  existsSync,
  mkdtempSync,
  openSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { join } from 'node:path';
import { StartupError } from '../errors';
import { postgresUser } from './postgres-binaries';

export const DATABASE_USER = 'quorate';

// The pipe on standard input closes however Quorate ends, `kill -9` included, and that stops Postgres.
const SUPERVISOR = `
exec 9<&0
"$@" </dev/null &
server=$!
{ read -r _ <&9; kill -INT "$server"; } >/dev/null 2>&1 &
watcher=$!
wait "$server"
kill "$watcher" 2>/dev/null`;

// A pipe made by the shell belongs to Postgres's user, who may therefore open it by name.
const WITH_PASSWORD = `read -r password; printf '%s\\n' "$password" | "$@" --pwfile=/dev/stdin`;

export interface PostgresProcess {
  child: ChildProcess;
  ended: Promise<unknown>;
  /** The end of what it has written to standard error. */
  log(): string;
}

function runInShell(script: string, argv: string[], folder: string): PostgresProcess {
  const user = postgresUser();
  // Root's folders are often closed to others, so Postgres gets an open handle on its own folder.
  const handle = user && process.platform === 'linux' ? openSync(folder, 'r') : null;
  const path = handle === null ? folder : '/proc/self/fd/3';
  const child = spawn('/bin/sh', ['-c', script, 'quorate-postgres', ...argv, '-D', path], {
    ...user,
    cwd: '/',
    env: { PATH: '/usr/bin:/bin', LC_ALL: 'C', NODE_ENV: 'production' },
    // Out of the terminal's process group: Ctrl-C stops Quorate first, and then the database.
    detached: true,
    stdio: ['pipe', 'ignore', 'pipe', handle ?? 'ignore'],
  });
  if (handle !== null) closeSync(handle);

  let log = '';
  child.stderr?.on('data', (chunk) => (log = `${log}${chunk}`.slice(-4000)));
  child.stdin?.on('error', () => undefined);
  return { child, ended: once(child, 'close'), log: () => log.trim() };
}

/** Creates the database files beside `folder` and moves them into place, so a crash leaves no half. */
export async function initialise(bin: string, folder: string, password: string): Promise<void> {
  const unfinished = mkdtempSync(`${folder}-new-`);
  try {
    const user = postgresUser();
    if (user) chownSync(unfinished, user.uid, user.gid);
    const options = ['-U', DATABASE_USER, '-A', 'scram-sha-256', '-E', 'UTF8', '--locale=C'];
    const initdb = runInShell(WITH_PASSWORD, [join(bin, 'initdb'), ...options], unfinished);
    initdb.child.stdin?.end(`${password}\n`);
    await initdb.ended;
    if (initdb.child.exitCode !== 0) {
      throw new StartupError(`The database could not be created in ${folder}:\n${initdb.log()}`);
    }
    if (!existsSync(join(folder, 'PG_VERSION'))) renameSync(unfinished, folder);
  } finally {
    rmSync(unfinished, { recursive: true, force: true });
  }
}

export function spawnPostgres(bin: string, folder: string, port: number): PostgresProcess {
  const options = ['-h', '127.0.0.1', '-p', String(port), '-c', 'unix_socket_directories='];
  return runInShell(SUPERVISOR, [join(bin, 'postgres'), ...options], folder);
}
