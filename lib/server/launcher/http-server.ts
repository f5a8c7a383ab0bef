import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { StartupError, errorCode, errorMessage } from '../errors';
import { PAGE_HEADER, publicUrl } from '../settings';
import { isLoopback, type ServeOptions } from './options';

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
  if (publicUrl()?.protocol === 'https:') {
    response.setHeader('Strict-Transport-Security', 'max-age=31536000');
  }
}

/** A web page can point its own name at 127.0.0.1, so a loopback server answers only to known names. */
function isExpectedHost(request: IncomingMessage, listeningOn: string): boolean {
  if (!isLoopback(listeningOn)) return true;
  const name = (request.headers.host ?? '').replace(/:\d+$/, '').toLowerCase();
  return isLoopback(name) || name === publicUrl()?.hostname;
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
    setSecurityHeaders(request, response, dev);
    request.headers[PAGE_HEADER] = request.url?.replace(/[?&]_rsc(=[^&]*)?$/, '');
    const handle = handler();
    if (!isExpectedHost(request, host)) {
      const message = 'Quorate does not know this host name. Behind a proxy, set QUORATE_URL.';
      answer(response, 421, 'unknown-host', message);
    } else if (handle) {
      handle(request, response).catch((error: unknown) => {
        console.error(error);
        response.destroy();
      });
    } else {
      response.setHeader('Refresh', '2');
      answer(response, 503, 'unavailable', 'Quorate is starting.');
    }
  });
  // Longer than a proxy keeps an idle connection, so that it never reuses a closed one.
  server.keepAliveTimeout = 75_000;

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
