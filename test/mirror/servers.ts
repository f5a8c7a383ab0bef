import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { openMirror } from '@/lib/cli/mirror/folder';
import { mirrorHandler } from '@/lib/cli/mirror/server/handler';

export const digestOf = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/** Serves on loopback until the test ends, and gives `127.0.0.1:PORT`. */
export async function listening(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as { port: number }).port}`;
}

export const serving = (folder, report = () => {}) =>
  listening(mirrorHandler(openMirror(folder), report));

const DOCKER = 'application/vnd.docker';

/** A file server and a registry in one. `intercept` may answer a request in its place. */
export async function upstream() {
  const held = new Map<string, Buffer>();
  const asked: { path: string; headers: Record<string, string> }[] = [];
  const server = {
    held,
    asked,
    host: '',
    intercept: (() => false) as (request, response) => unknown,
    file,
    image,
  };
  server.host = await listening((request, response) => {
    asked.push({ path: request.url, headers: request.headers });
    if (server.intercept(request, response)) return;
    const bytes = held.get(request.url.replace(/^http:\/\/[^/]+/, ''));
    const start = /^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1];
    if (!bytes) response.writeHead(404).end();
    else response.writeHead(start ? 206 : 200).end(bytes.subarray(Number(start ?? 0)));
  });

  function file(path: string, bytes = Buffer.from(path.repeat(500))) {
    held.set(path, bytes);
    return { url: `http://${server.host}${path}`, checksum: digestOf(bytes) };
  }

  /** In Docker's media types, as Kubernetes' own images are. */
  function image(repository: string, tag: string, architectures = ['amd64', 'arm64']) {
    const put = (kind: string, mediaType: string, content: object) => {
      const bytes = Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content));
      held.set(`/v2/${repository}/${kind}/${digestOf(bytes)}`, bytes);
      return { mediaType, digest: digestOf(bytes), size: bytes.length };
    };
    const putManifest = (type: string, fields: object) => {
      const mediaType = `${DOCKER}.distribution.${type}.v2+json`;
      return put('manifests', mediaType, { schemaVersion: 2, mediaType, ...fields });
    };
    const layers = {};
    const manifests = architectures.map((architecture, index) => {
      const tar = Buffer.alloc(10_240 * (index + 1));
      const platform = { architecture, os: 'linux' };
      const settings = {
        ...platform,
        author: tag,
        rootfs: { type: 'layers', diff_ids: [digestOf(tar)] },
      };
      const layer = put('blobs', `${DOCKER}.image.rootfs.diff.tar.gzip`, gzipSync(tar));
      const config = put('blobs', `${DOCKER}.container.image.v1+json`, settings);
      layers[architecture] = layer.digest;
      return { ...putManifest('manifest', { config, layers: [layer] }), platform };
    });
    const { digest } =
      manifests.length > 1 ? putManifest('manifest.list', { manifests }) : manifests[0];
    held.set(
      `/v2/${repository}/manifests/${tag}`,
      held.get(`/v2/${repository}/manifests/${digest}`),
    );
    return { name: `${server.host}/${repository}:${tag}`, digest, layers };
  }
  return server;
}
