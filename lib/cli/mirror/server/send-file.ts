import { closeSync, fstatSync, openSync, read, realpathSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join, sep } from 'node:path';
import { promisify } from 'node:util';
import parseRange from 'range-parser';
import type { Resource } from './catalogue';

const readAt = promisify(read);

// A stream's fresh buffer for every 64 kB makes the collector, not the network, set the pace.
const CHUNK_BYTES = 1 << 20;
const MOST_SPARE_BUFFERS = 32;
const spareBuffers: Buffer[] = [];

/** Undefined where it is gone, has another size, or leads out of `root`. */
export function openResource(root: string, { path, size }: Resource): number | undefined {
  try {
    const real = realpathSync.native(join(root, path));
    if (!real.startsWith(root + sep)) return undefined;
    const descriptor = openSync(real, 'r');
    const stats = fstatSync(descriptor);
    if (stats.isFile() && stats.size === size) return descriptor;
    closeSync(descriptor);
  } catch (error) {
    if (!/^(ENOENT|ENOTDIR|ELOOP)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
  return undefined;
}

/** False if the client has gone, in which case the chunk may never be reported as written. */
function write(response: ServerResponse, chunk: Buffer): Promise<boolean> {
  return new Promise((resolve) => {
    const gone = (): void => resolve(false);
    response.once('close', gone).write(chunk, (error) => {
      response.off('close', gone);
      resolve(!error);
    });
  });
}

async function copy(
  descriptor: number,
  start: number,
  end: number,
  response: ServerResponse,
): Promise<void> {
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES);
  for (let position = start; position <= end;) {
    const length = Math.min(CHUNK_BYTES, end + 1 - position);
    const { bytesRead } = await readAt(descriptor, buffer, 0, length, position);
    if (bytesRead === 0) throw new Error('the file shrank while it was sent');
    if (response.destroyed || !(await write(response, buffer.subarray(0, bytesRead)))) return;
    position += bytesRead;
  }
  if (spareBuffers.length < MOST_SPARE_BUFFERS) spareBuffers.push(buffer);
}

/** A server may answer with the whole instead of several ranges, or of one that is malformed. */
function rangeOf(
  { headers }: IncomingMessage,
  size: number,
  etag: string,
): parseRange.Range | 'whole' | 'outside' {
  if (!headers.range?.startsWith('bytes=') || (headers['if-range'] ?? etag) !== etag)
    return 'whole';
  const suffix = /^bytes=-(\d+)$/.exec(headers.range)?.[1];
  if (suffix && Number(suffix) > size) return size > 0 ? { start: 0, end: size - 1 } : 'whole';
  const ranges = parseRange(size, headers.range, { combine: true });
  if (ranges === -1) return 'outside';
  return ranges !== -2 && ranges.length === 1 ? ranges[0]! : 'whole';
}

export async function sendFile(
  request: IncomingMessage,
  response: ServerResponse,
  { size, digest, mediaType }: Resource,
  descriptor: number,
): Promise<void> {
  const etag = `"${digest}"`;
  const headers = { 'accept-ranges': 'bytes', 'docker-content-digest': digest, etag };
  const range = rangeOf(request, size, etag);
  if (request.headers['if-none-match'] === etag) {
    response.writeHead(304, headers);
  } else if (range === 'outside') {
    response.writeHead(416, { 'content-range': `bytes */${size}`, 'content-length': 0 });
  } else {
    const { start, end } = range === 'whole' ? { start: 0, end: size - 1 } : range;
    response.writeHead(range === 'whole' ? 200 : 206, {
      ...headers,
      'content-type': mediaType,
      'content-length': end + 1 - start,
      ...(range !== 'whole' && { 'content-range': `bytes ${start}-${end}/${size}` }),
    });
    if (request.method === 'GET') await copy(descriptor, start, end, response);
  }
  response.end();
}
