// Files, and the pull half of the OCI distribution spec.
import { closeSync, realpathSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { decodedPath } from '@/lib/core/inventory';
import type { Mirror } from '../folder';
import { catalogueOf, type Catalogue } from './catalogue';
import { openResource, sendFile } from './send-file';

export interface Answered {
  status: number;
  method: string;
  path: string;
  client: string | undefined;
  /** The file or image that was sent. */
  item?: string;
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  const text = JSON.stringify(body);
  const headers = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(text) };
  response.writeHead(status, headers).end(text);
}

function refuse(response: ServerResponse, status: number, code: string, message: string): void {
  sendJson(response, status, { errors: [{ code, message }] });
}

function sendTags(response: ServerResponse, name: string, all: Set<string>, query: string): void {
  const parameters = new URLSearchParams(query);
  const later = [...all].sort().filter((tag) => tag > (parameters.get('last') ?? ''));
  const count = /^\d+$/.test(parameters.get('n') ?? '')
    ? Number(parameters.get('n'))
    : later.length;
  const tags = later.slice(0, count);
  if (count > 0 && count < later.length)
    response.setHeader(
      'link',
      `</v2/${name}/tags/list?n=${count}&last=${tags.at(-1)}>; rel="next"`,
    );
  sendJson(response, 200, { name, tags });
}

/** Whatever is not a stored file, manifest or blob. */
function answerOther(
  response: ServerResponse,
  { tags }: Catalogue,
  path: string,
  query: string,
): void {
  if (path === '/v2/' || path === '/v2') return sendJson(response, 200, {});
  if (path === '/v2/_catalog')
    return sendJson(response, 200, { repositories: [...tags.keys()].sort() });
  const [, name = '', kind] =
    /^\/v2\/(.+)\/(manifests|blobs|tags(?=\/list$))\/[^/]+$/.exec(path) ?? [];
  const known = tags.get(name);
  if (known && kind === 'tags') return sendTags(response, name, known, query);
  const code = !known ? 'NAME_UNKNOWN' : kind === 'blobs' ? 'BLOB_UNKNOWN' : 'MANIFEST_UNKNOWN';
  refuse(response, 404, code, 'the mirror does not hold this');
}

export const BUNDLE_ROUTE = '/bundle.tar.gz';

export function mirrorHandler(
  { folder, contents }: Mirror,
  report: (answered: Answered) => void,
  bundle?: Uint8Array,
): (request: IncomingMessage, response: ServerResponse) => void {
  const root = realpathSync.native(folder);
  const catalogue = catalogueOf(contents);

  async function answer(
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<string | undefined> {
    const [target = '', query = ''] = request.url!.split('?');
    const path = decodedPath(target)?.replace(/\/{2,}/g, '/') ?? '';
    const resource = catalogue.resources.get(path);
    response.setHeader('docker-distribution-api-version', 'registry/2.0');
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      refuse(
        response.setHeader('allow', 'GET, HEAD'),
        405,
        'UNSUPPORTED',
        'the mirror is read-only',
      );
      return undefined;
    }
    if (bundle && path === BUNDLE_ROUTE) {
      const headers = { 'content-type': 'application/gzip', 'content-length': bundle.length };
      response.writeHead(200, headers).end(bundle);
      return undefined;
    }
    const descriptor = resource && openResource(root, resource);
    if (!resource || descriptor === undefined) {
      answerOther(response, catalogue, path, query);
      return undefined;
    }
    try {
      await sendFile(request, response, resource, descriptor);
    } finally {
      closeSync(descriptor);
    }
    return request.method === 'GET' ? resource.item : undefined;
  }

  return async (request, response) => {
    const seen = {
      method: request.method!,
      path: request.url!,
      client: request.socket.remoteAddress,
    };
    try {
      const item = await answer(request, response);
      report({ ...seen, status: response.statusCode, item });
    } catch {
      if (response.headersSent) response.destroy();
      else refuse(response, 500, 'UNKNOWN', 'the mirror’s disk cannot be read');
      report({ ...seen, status: 500 });
    }
  };
}
