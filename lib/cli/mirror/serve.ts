import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { isIPv6, type AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { InvalidArgumentError, type Command } from 'commander';
import { pointingVariables } from '@/lib/core/inventory';
import { counted, InputError } from '@/lib/core/model';
import { readBundle } from '../bundle/load';
import { print, warn } from '../output';
import { readRawFile } from '../read-files';
import { openMirror, type Mirror } from './folder';
import { BUNDLE_ROUTE, mirrorHandler, type Answered } from './server/handler';
import { describeMirror } from './verify';

interface Options {
  port: number;
  host: string;
  url?: string;
  cert?: string;
  key?: string;
  bundle?: string;
}

const LOOPBACK = '127.0.0.1';

function serverFor({ cert, key }: Options, handler: RequestListener): Server {
  if (!cert && !key) return createServer(handler);
  if (!cert || !key) throw new InputError({ cause: '--cert and --key go together' });
  const [certificate, privateKey] = [cert, key].map((file) => Buffer.from(readRawFile(file).bytes));
  try {
    return createSecureServer({ cert: certificate, key: privateKey }, handler);
  } catch {
    const cause = `this is no certificate in PEM form, or ${key} is not its unencrypted key`;
    throw new InputError({ file: cert, cause });
  }
}

async function listen(server: Server, { host, port, cert }: Options): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const why = code === 'EADDRINUSE' ? 'it is in use. Choose another with --port' : code;
    throw new InputError({ cause: `port ${port} of ${host} cannot be listened on: ${why}` });
  }
  const name = host === '0.0.0.0' || host === '::' ? hostname() : isIPv6(host) ? `[${host}]` : host;
  const { port: given } = server.address() as AddressInfo;
  return new URL(`${cert ? 'https' : 'http'}://${name}:${given}`).origin;
}

/** Prints each request, and at the end what they came to. */
class RequestLog {
  private readonly unused: Set<string>;
  private requests = 0;
  private misses = 0;

  constructor({ contents: { files, images } }: Mirror) {
    this.unused = new Set([...files.map(({ url }) => url), ...images.map(({ name }) => name)]);
  }

  add({ status, method, path, client = '-', item }: Answered): void {
    this.requests += 1;
    if (status === 404) this.misses += 1;
    if (item) this.unused.delete(item);
    warn([`${new Date().toISOString()} ${client} ${method} ${path} ${status}`]);
  }

  summary(): string[] {
    return [
      `${counted(this.requests, 'request')}, ${this.misses} for what the mirror lacks.`,
      ...[...this.unused].map((item) => `Never fetched: ${item}`),
    ];
  }
}

function bundleToServe(file: string, { digest }: Mirror): Uint8Array {
  const raw = readRawFile(file);
  const { secrets, mirror = digest } = readBundle(raw).manifest;
  if (secrets === 'included')
    throw new InputError({ file, cause: 'it holds a secret, and a mirror has no logins' });
  if (mirror !== digest)
    throw new InputError({ file, cause: `it names mirror ${mirror}, and this is ${digest}` });
  return raw.bytes;
}

async function serve(folder: string, options: Options): Promise<void> {
  const mirror = openMirror(folder);
  warn(mirror.contents.missing.map((item) => `warning: The mirror lacks ${item}.`));
  const bundle = options.bundle === undefined ? undefined : bundleToServe(options.bundle, mirror);
  const log = new RequestLog(mirror);
  const server = serverFor(
    options,
    mirrorHandler(mirror, (answered) => log.add(answered), bundle),
  );
  const origin = await listen(server, options);
  const stopped = new Promise((resolve) =>
    process.once('SIGINT', resolve).once('SIGTERM', resolve),
  );

  print([
    '# For group_vars/all/offline.yml',
    ...pointingVariables(mirror.contents, options.url ?? origin),
  ]);
  const reach = options.host === LOOPBACK ? ' For other machines, add --host ADDRESS.' : '';
  warn([`Serving ${describeMirror(mirror)} at ${origin}.${reach}`]);
  await stopped;
  server.close().closeAllConnections();
  warn(log.summary());
}

function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a number up to 65535.');
}

function originOnly(text: string): string {
  if (/^https?:\/\/[^/@]+\/?$/.test(text) && URL.canParse(text)) return new URL(text).origin;
  throw new InvalidArgumentError('It must be such as https://mirror.example.com, with no path.');
}

export function registerMirrorServe(mirror: Command): void {
  mirror
    .command('serve')
    .description('serve a prepared mirror, read-only, and print the variables that point at it')
    .argument('<folder>', 'the folder that quorate mirror prepare wrote')
    .option('--port <number>', 'the port to listen on', portNumber, 8080)
    .option('--host <address>', 'the address to listen on', LOOPBACK)
    .option('--url <url>', 'how the nodes reach it, for the printed variables', originOnly)
    .option('--bundle <file>', `also serve this bundle, at ${BUNDLE_ROUTE}`)
    .option('--cert <file>', 'serve HTTPS with this certificate chain, in PEM form')
    .option('--key <file>', 'the certificate’s key')
    .action(serve);
}
