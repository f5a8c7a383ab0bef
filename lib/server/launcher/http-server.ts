import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { StartupError, errorCode, errorMessage } from '../errors';
import { log, logError, withoutSecrets } from '../log';
import { PAGE_HEADER, publicUrl } from '../settings';
import { isExpectedHost } from './known-hosts';
import type { ServeOptions } from './options';

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

function setSecurityHeaders(
  request: IncomingMessage,
  response: ServerResponse,
  dev: boolean,
): void {
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'${dev ? " 'unsafe-eval'" : ''}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
  // Next takes the nonce for its own scripts from the request.
  request.headers['content-security-policy'] = policy;
  response.setHeader('Content-Security-Policy', policy);
  response.setHeader('X-Content-Type-Options', 'nosniff');
  response.setHeader('X-Frame-Options', 'DENY');
  response.setHeader('Referrer-Policy', 'same-origin');
  response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
  response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
  response.setHeader('Permissions-Policy', 'camera=(), microphone=(), geolocation=()');
  if (publicUrl()?.protocol === 'https:') {
    response.setHeader('Strict-Transport-Security', 'max-age=31536000');
  }
}

function levelOf(method: string | undefined, status: number): 'debug' | 'info' | 'warn' {
  if (status >= 500) return 'warn';
  return method === 'GET' && status < 400 ? 'debug' : 'info';
}

/** The query is left out, as an identity provider's code arrives in one. */
function logWhenDone(
  { method, url = '', socket }: IncomingMessage,
  response: ServerResponse,
): void {
  const began = performance.now();
  const from = socket.remoteAddress;
  response.once('finish', () => {
    const { statusCode: status } = response;
    const ms = Math.round(performance.now() - began);
    const path = withoutSecrets(url.split(/[?#]/)[0] ?? '');
    log[levelOf(method, status)]({ method, path, status, ms, from }, 'Request');
  });
}

function answer(response: ServerResponse, status: number, code: string, message: string): void {
  response.writeHead(status, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify({ error: { code, message, problems: [] } }));
}

/** Takes the port at once, so that a busy one is reported first; answers 503 until there is a handler. */
export async function listen(
  options: ServeOptions,
  handler: () => Handler | null,
): Promise<Server> {
  const { host, port, dev } = options;
  const server = createServer((request, response) => {
    logWhenDone(request, response);
    setSecurityHeaders(request, response, dev);
    request.headers[PAGE_HEADER] = request.url?.replace(/[?&]_rsc(=[^&]*)?$/, '');
    const handle = handler();
    if (!isExpectedHost(request.headers.host, host)) {
      const message = 'Quorate does not know this host name. Behind a proxy, set QUORATE_URL.';
      answer(response, 421, 'unknown-host', message);
    } else if (handle) {
      handle(request, response).catch((error: unknown) => {
        logError('A request failed', error);
        response.destroy();
      });
    } else {
      response.setHeader('Refresh', '2');
      answer(response, 503, 'unavailable', 'Quorate is starting.');
    }
  });
  // Longer than a proxy keeps an idle connection, so that it never reuses a closed one.
  server.keepAliveTimeout = 75_000;
  // A large cluster's evidence can take longer to upload than Node's five minutes.
  server.requestTimeout = 3_600_000;

  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new StartupError(
      errorCode(error) === 'EADDRINUSE'
        ? `Port ${port} on ${host} is in use. Stop what is using it, or choose another with --port.`
        : `Cannot listen on ${host}, port ${port}: ${errorMessage(error)}`,
    );
  }
  return server;
}
