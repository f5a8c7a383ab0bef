import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { connect } from '../db/connection';
import { StartupError, errorMessage } from '../errors';
import { keptSecret } from './data-folder';
import { findPostgresBinaries } from './postgres-binaries';
import { DATABASE_USER, initialise, spawnPostgres, type PostgresProcess } from './postgres-process';

/** Held by the Quorate that started the server, for as long as it lives. */
const OWNER_LOCK = 7_106_001;
const RETRY_FOR_MS = 30_000;
const OWNER_GRACE_MS = 2_000;
/** What Postgres says while the processes of an earlier run are still ending. */
const STILL_HELD = /lock file|shared memory block/;

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

const tryConnect = (url: string): Promise<pg.Client | null> => connect(url).catch(() => null);

function urlOf(password: string, port: number): string {
  return `postgresql://${DATABASE_USER}:${password}@127.0.0.1:${port}/postgres`;
}

/** The server that has this folder open, if one answers. The caller ends `client`. */
export async function runningIn(
  dataFolder: string,
): Promise<{ pid: number; url: string; client: pg.Client } | null> {
  const pidFile = await readFile(join(dataFolder, 'postgres/postmaster.pid'), 'utf8').catch(
    () => null,
  );
  if (!pidFile) return null;
  const [pid, , , port] = pidFile.split('\n');
  const url = urlOf(keptSecret(dataFolder, 'postgres-password'), Number(port));
  const client = await tryConnect(url);
  return client && { pid: Number(pid), url, client };
}

/** A Postgres of Quorate's own, on loopback, that stops with it and restarts if it dies. */
export class PrivatePostgres {
  private server: PostgresProcess | null = null;
  private owner: pg.Client | null = null;
  private stopping = false;

  private constructor(
    private readonly dataFolder: string,
    private readonly bin: string,
    private readonly password: string,
    private readonly port: number,
  ) {}

  static async start(dataFolder: string): Promise<PrivatePostgres> {
    const password = keptSecret(dataFolder, 'postgres-password');
    const versionFile = join(dataFolder, 'postgres/PG_VERSION');
    const major = existsSync(versionFile) ? Number(readFileSync(versionFile, 'utf8')) : null;
    const bin = findPostgresBinaries(major);
    if (major === null) await initialise(bin, join(dataFolder, 'postgres'), password);

    const postgres = new PrivatePostgres(dataFolder, bin, password, await freePort());
    await postgres.launch();
    return postgres;
  }

  get url(): string {
    return urlOf(this.password, this.port);
  }

  async stop(): Promise<void> {
    this.stopping = true;
    await this.owner?.end();
    this.server?.child.stdin?.end();
    await this.server?.ended;
  }

  private async launch(): Promise<void> {
    const deadline = Date.now() + RETRY_FOR_MS;
    while (!this.stopping) {
      const server = spawnPostgres(this.bin, join(this.dataFolder, 'postgres'), this.port);
      this.server = server;
      if (await this.claim(server)) {
        server.child.once('exit', () => void this.relaunch());
        return;
      }
      if (!STILL_HELD.test(server.log()) || Date.now() > deadline) {
        throw new StartupError(
          `The database in ${this.dataFolder} did not start:\n${server.log()}`,
        );
      }
      await this.stopOrphan();
      await sleep(250);
    }
  }

  /** Waits until the server answers, and takes the owner's lock. False if it ended first. */
  private async claim(server: PostgresProcess): Promise<boolean> {
    while (server.child.exitCode === null && server.child.signalCode === null) {
      this.owner = await tryConnect(this.url);
      if (this.owner) {
        await this.owner.query('SELECT pg_advisory_lock($1)', [OWNER_LOCK]);
        return true;
      }
      await sleep(50);
    }
    await server.ended;
    return false;
  }

  private async relaunch(): Promise<void> {
    while (!this.stopping) {
      console.error('The database stopped. Starting it again.');
      try {
        return await this.launch();
      } catch (error) {
        console.error(errorMessage(error));
        await sleep(5_000);
      }
    }
  }

  /** Another server has the folder. If no Quorate owns it any more, it is asked to stop. */
  private async stopOrphan(): Promise<void> {
    const other = await runningIn(this.dataFolder);
    if (!other) return;
    const { client, pid } = other;

    // An owner that has only just started needs a moment to take its lock.
    await sleep(OWNER_GRACE_MS);
    const answer = await client
      .query<{ free: boolean }>('SELECT pg_try_advisory_lock($1) AS free', [OWNER_LOCK])
      .catch(() => null);
    await client.end();
    if (!answer) return;
    if (!answer.rows[0]?.free) {
      throw new StartupError(
        `The data folder ${this.dataFolder} is in use by another Quorate. Stop that one, or name another folder with --data-dir.`,
      );
    }
    process.kill(pid, 'SIGINT');
  }
}
