import { Refusal } from '../errors';
import { publicUrl } from '../settings';
import type { RawBody, Route } from './route';

const MEGABYTE = 1024 * 1024;

/** Browsers say where a request comes from. Programs say nothing, and no page can use their cookies. */
export function refuseCrossSite({ headers }: Request): void {
  const site = headers.get('sec-fetch-site');
  const origin = headers.get('origin');
  const foreignOrigin =
    origin !== null &&
    origin !== publicUrl()?.origin &&
    !(URL.canParse(origin) && new URL(origin).host === headers.get('host'));
  if (foreignOrigin || site === 'cross-site' || site === 'same-site') {
    throw new Refusal(
      'cross-site',
      'Requests from other sites are refused. If Quorate is behind a proxy, set QUORATE_URL to its address.',
    );
  }
}

/** Where the caller reaches this server, for links and for the way back from an identity provider. */
export function siteOrigin({ headers, url }: Request): string {
  return publicUrl()?.origin ?? `http://${headers.get('host') ?? new URL(url).host}`;
}

export function rawBody(request: Request, megabytes: number): RawBody {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let size = 0;
    for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > megabytes * MEGABYTE) {
        throw new Refusal('too-large', `The request is larger than the limit of ${megabytes} MB.`);
      }
      yield chunk;
    }
  }
  async function bytes(): Promise<Buffer> {
    const parts: Uint8Array[] = [];
    for await (const chunk of chunks()) parts.push(chunk);
    return Buffer.concat(parts);
  }
  return { chunks, bytes, text: async () => (await bytes()).toString() };
}

export function acceptedTypes({ body, textField, consumes = [] }: Route): string[] {
  if (!body) return consumes;
  return textField ? ['application/json', 'text/plain'] : ['application/json'];
}

/** What the route's `body` schema is to parse. Refuses a media type that the route does not take. */
export async function readBody(route: Route, request: Request, raw: RawBody): Promise<unknown> {
  const accepted = acceptedTypes(route);
  const [type = ''] = (request.headers.get('content-type') ?? '').toLowerCase().split(/\s*;/);
  if (accepted.length > 0 && !accepted.includes(type)) {
    throw new Refusal('bad-request', `Send the body with Content-Type: ${accepted.join(' or ')}.`);
  }
  if (!route.body) return undefined;

  const text = await raw.text();
  if (route.textField && type === 'text/plain') return { [route.textField]: text };
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the body, which may hold a password.
    throw new Refusal('bad-request', 'The body is not valid JSON.');
  }
}

/** The caller's name for a request that it may have to send again. */
export const idempotencyKey = ({ headers }: Request): string | undefined =>
  headers.get('Idempotency-Key') ?? undefined;
