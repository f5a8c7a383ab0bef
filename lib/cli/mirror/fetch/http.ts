// Requests to other people's servers: through the proxy variables, along redirects, and again on failure.
import { STATUS_CODES } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { InputError } from '@/lib/core/model';

/** An item could not be had. The message holds no login. */
export class FetchError extends Error {
  constructor(
    message: string,
    /** `unreachable` and `passing` are worth another try. */
    readonly kind: 'unreachable' | 'passing' | 'lasting' = 'lasting',
  ) {
    super(message);
  }
}

export type Reply = Dispatcher.ResponseData;

export interface Ask {
  method?: 'GET' | 'HEAD' | 'POST';
  headers?: Record<string, string | undefined>;
  body?: string;
  insecure?: boolean;
}

const ATTEMPTS = 4;
const FIRST_PAUSE_MS = 250;
const SILENCE_MS = 60_000;
const UNREACHABLE =
  /^(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;

const agents = new Map<boolean, Dispatcher>();

/** People write a proxy without its scheme too, as curl allows. */
function proxyFor(scheme: 'http' | 'https'): string | undefined {
  const name = `${scheme}_proxy`;
  const written = process.env[name] || process.env[name.toUpperCase()];
  if (!written) return undefined;
  const url = written.includes('://') ? written : `http://${written}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return url;
  throw new InputError({ cause: `${name.toUpperCase()} is not the URL of an HTTP proxy` });
}

async function agentFor(insecure: boolean): Promise<Dispatcher> {
  const { EnvHttpProxyAgent, interceptors } = await import('undici');
  const tls = { rejectUnauthorized: !insecure };
  const agent =
    agents.get(insecure) ??
    new EnvHttpProxyAgent({
      httpProxy: proxyFor('http'),
      httpsProxy: proxyFor('https'),
      connect: tls,
      requestTls: tls,
      // Most proxies open tunnels only to port 443.
      proxyTunnel: false,
      headersTimeout: SILENCE_MS,
      bodyTimeout: SILENCE_MS,
    }).compose(interceptors.redirect({ maxRedirections: 10 }));
  agents.set(insecure, agent);
  return agent;
}

/** Ends idle connections and unread answers, which would keep the program running. */
export async function closeConnections(): Promise<void> {
  await Promise.all([...agents.values()].map((agent) => agent.destroy()));
  agents.clear();
}

/** Anything else, such as a full disk, is not the network's fault and passes through. */
function asFetchError(error: unknown): unknown {
  const { code = '', message, name, path, syscall } = error as NodeJS.ErrnoException;
  if (error instanceof FetchError || path || /^(ENOSPC|EDQUOT|EFBIG|EIO)$/.test(code)) return error;
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code))
    return new FetchError(`${message}. NODE_EXTRA_CA_CERTS names a file with more CAs`);
  if (code.startsWith('ERR_SSL') || code === 'EPROTO')
    return new FetchError('the server does not speak HTTPS');
  if (UNREACHABLE.test(code) || /^Proxy response \(50[234]\)/.test(message))
    return new FetchError(`the server cannot be reached (${code})`, 'unreachable');
  const isNetworks = code !== '' || syscall !== undefined || name === 'HTTPParserError';
  return isNetworks ? new FetchError(`the connection failed (${message})`, 'passing') : error;
}

export async function send(url: string, { insecure = false, ...ask }: Ask = {}): Promise<Reply> {
  const { origin, pathname, search } = new URL(url);
  const agent = await agentFor(insecure);
  try {
    const reply = await agent.request({
      ...ask,
      origin,
      path: pathname + search,
      method: ask.method ?? 'GET',
      headers: { 'user-agent': 'quorate', ...ask.headers },
    });
    // Whoever reads the body is told of its errors. One that is dropped must not end the program.
    reply.body.on('error', () => undefined);
    return reply;
  } catch (error) {
    throw asFetchError(error);
  }
}

export async function refusal({ statusCode, body }: Reply): Promise<FetchError> {
  await body.dump();
  const hint = statusCode === 401 ? '. It needs a login' : '';
  const message = `the server answered ${statusCode} ${STATUS_CODES[statusCode] ?? ''}${hint}`;
  const isPassing = statusCode >= 500 || statusCode === 408 || statusCode === 429;
  return new FetchError(message, isPassing ? 'passing' : 'lasting');
}

export async function successful(reply: Reply): Promise<Reply> {
  if (reply.statusCode !== 200) throw await refusal(reply);
  return reply;
}

const LARGEST_DOCUMENT = 4 << 20;

/** A manifest, a config or a token, which is read into memory. */
export async function documentOf(reply: Reply): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (await successful(reply)).body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LARGEST_DOCUMENT) throw new FetchError('the registry’s answer is larger than 4 MB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A try that raises `progress` does not count, so a long download survives many breaks. */
export async function withRetries<Result>(
  work: () => Promise<Result>,
  progress: () => number = () => 0,
): Promise<Result> {
  let furthest = progress();
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (thrown) {
      const error = asFetchError(thrown);
      if (!(error instanceof FetchError) || error.kind === 'lasting') throw error;
      if (progress() > furthest) [furthest, attempt] = [progress(), 1];
      if (attempt === ATTEMPTS) throw error;
      await setTimeout(FIRST_PAUSE_MS * 2 ** (attempt - 1));
    }
  }
}
