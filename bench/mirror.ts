// `mirror serve` against nginx: the same files, the same 20 clients, on loopback.
import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { inScratchFolder, median, QUORATE, type Result } from './measure';

const CLIENTS = 20;
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);
/** In megabytes: about what a worker fetches, from its largest program down to a manifest. */
const SIZES = [70, 60, 50, 35, 20, 10, 10, 1, 0.01, 0.002];
const PLACE = 'files/example.com';

function writeMirror(folder: string): void {
  mkdirSync(join(folder, PLACE), { recursive: true });
  const files = SIZES.map((megabytes, index) => {
    const bytes = randomBytes(megabytes * 1e6);
    writeFileSync(join(folder, PLACE, String(index)), bytes);
    const digest = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
    return { url: `https://example.com/${index}`, digest, size: bytes.length };
  });
  const contents = { formatVersion: 1, files, images: [], missing: [] };
  writeFileSync(join(folder, 'mirror.json'), JSON.stringify(contents));
  // nginx's workers are not root.
  chmodSync(folder, 0o755);
}

/** As Debian configures it, but for its paths. */
function startNginx(folder: string, port: number): ChildProcess {
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((name) => `${name}_temp_path ${folder}/nginx-${name};`)
    .join(' ');
  const config = `daemon off; worker_processes auto; pid ${folder}/nginx.pid; events {}
    http { sendfile on; tcp_nopush on; access_log /dev/null; ${temporary}
      server { listen 127.0.0.1:${port}; root ${folder}; } }`;
  writeFileSync(join(folder, 'nginx.conf'), config);
  return spawn('nginx', ['-e', 'stderr', '-c', join(folder, 'nginx.conf')], { stdio: 'inherit' });
}

function startQuorate(folder: string, port: number): ChildProcess {
  const [node, ...args] = [...QUORATE, 'mirror', 'serve', folder, '--port', String(port)];
  return spawn(node!, args, { stdio: 'ignore' });
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

const CURL = ['--silent', '--show-error', '--fail', '--noproxy', '*'];
const curl = (args: string[]): Promise<{ stdout: string }> =>
  promisify(execFile)('curl', [...CURL, ...args]);

const urlsAt = (port: number): string[] =>
  SIZES.map((_, index) => `http://127.0.0.1:${port}/${PLACE}/${index}`);

/** Each client fetches every file, one after another. In megabytes a second. */
async function rateOf(port: number): Promise<number> {
  const args = urlsAt(port).flatMap((url) => ['--output', '/dev/null', url]);
  const started = performance.now();
  const clients = Array.from({ length: CLIENTS }, () =>
    curl(['--write-out', '%{size_download}\n', ...args]),
  );
  const sizes = (await Promise.all(clients)).flatMap(({ stdout }) => stdout.trim().split('\n'));
  const bytes = sizes.reduce((sum, size) => sum + Number(size), 0);
  return bytes / 1e3 / (performance.now() - started);
}

function peakMegabytes({ pid }: ChildProcess): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}

export function mirror(): Promise<Result[]> {
  return inScratchFolder(async (folder) => {
    writeMirror(folder);
    const servers: { port: number; process: ChildProcess; rates: number[] }[] = [];
    try {
      for (const start of [startQuorate, startNginx]) {
        const port = await freePort();
        const process = start(folder, port);
        await once(process, 'spawn').catch(() => {
          throw new Error('nginx is missing: install nginx-light.');
        });
        servers.push({ port, process, rates: [] });
        await curl(['--retry', '10', '--retry-connrefused', '--head', urlsAt(port)[0]!]);
      }
      // They take turns, so that a slow minute slows both.
      for (let round = 0; round < ROUNDS; round++) {
        for (const { port, rates } of servers) rates.push(await rateOf(port));
      }
      const [ours, theirs] = servers.map(({ rates }) => median(rates)) as [number, number];
      const memory = Math.round(peakMegabytes(servers[0]!.process));
      return [
        {
          what: `mirror serve, ${CLIENTS} clients`,
          measured: `${Math.round(ours)} MB/s in ${memory} MB of memory, against nginx’s ${Math.round(theirs)} MB/s: ${Math.round((100 * ours) / theirs)}%`,
          target: 'at least 50%',
          met: ours >= theirs / 2,
        },
      ];
    } finally {
      await Promise.all(servers.map(({ process }) => process.kill() && once(process, 'exit')));
    }
  });
}
