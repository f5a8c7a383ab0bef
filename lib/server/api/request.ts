import { Refusal } from '../errors';
import { publicUrl } from '../settings';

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

export async function readJson(request: Request, megabytes: number): Promise<unknown> {
  if (!/^application\/json\b/i.test(request.headers.get('content-type') ?? '')) {
    throw new Refusal('bad-request', 'Send the body as JSON, with Content-Type: application/json.');
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > megabytes * MEGABYTE) {
      throw new Refusal('too-large', `The request is larger than the limit of ${megabytes} MB.`);
    }
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    // The parser's own message quotes the body, which may hold a password.
    throw new Refusal('bad-request', 'The body is not valid JSON.');
  }
}
