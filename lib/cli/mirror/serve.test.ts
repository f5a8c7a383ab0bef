import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { renameSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseYaml, pointingVariables } from '@/lib/core/inventory';
import { valueToJson } from '@/lib/core/model';
import { workplace } from '@/test/mirror/command-line';
import { digestOf, serving, upstream } from '@/test/mirror/servers';

// Larger than one of the server's buffers.
const BYTES = randomBytes(2_500_000);

async function served() {
  const [place, source] = [workplace(), await upstream()];
  const images = ['3.10', '3.9'].map((tag) => ({
    ...source.image('tools/pause', tag),
    platforms: ['linux/amd64'],
  }));
  await place.prepare({ files: [source.file('/kubelet', BYTES)], images });
  const host = await serving(place.mirror);
  const ask = (path, options = {}) => fetch(`http://${host}${path}`, options);
  return { ...place, source, host, ask, image: images[0], file: `/files/${source.host}/kubelet` };
}

test('a file comes whole or by range', async () => {
  const { ask, file } = await served();
  const cases = [
    [{}, 200, 0, BYTES.length],
    [{ range: 'bytes=9-17' }, 206, 9, 18],
    [{ range: 'bytes=1048570-' }, 206, 1_048_570, BYTES.length],
    [{ range: 'bytes=-5' }, 206, BYTES.length - 5, BYTES.length],
    [{ range: 'bytes=-9999999' }, 206, 0, BYTES.length],
    [{ range: 'bytes=9999999-' }, 416, 0, 0],
    [{ range: 'bytes=0-1', 'if-range': '"other"' }, 200, 0, BYTES.length],
  ] as const;
  for (const [headers, status, start, end] of cases) {
    const reply = await ask(file, { headers });
    const got = [reply.status, digestOf(Buffer.from(await reply.arrayBuffer()))];
    expect(got, JSON.stringify(headers)).toEqual([status, digestOf(BYTES.subarray(start, end))]);
  }
  expect((await ask(file, { method: 'HEAD' })).headers.get('content-length')).toBe('2500000');
});

test('an image keeps its digest, and has only the platforms that were listed', async () => {
  const { ask, image } = await served();
  const manifest = await ask('/v2/tools/pause/manifests/3.10?ns=registry.k8s.io');
  expect(manifest.headers.get('docker-content-digest')).toBe(image.digest);
  expect(manifest.headers.get('content-type')).toContain('manifest.list.v2');
  expect(digestOf(await manifest.text())).toBe(image.digest);
  expect((await ask(`/v2/tools/pause/blobs/${image.layers.amd64}`)).status).toBe(200);
  const codeOf = async (path) => (await (await ask(path)).json()).errors[0].code;
  expect(await codeOf(`/v2/tools/pause/blobs/${image.layers.arm64}`)).toBe('BLOB_UNKNOWN');
  expect(await codeOf('/v2/tools/pause/manifests/9')).toBe('MANIFEST_UNKNOWN');
  expect(await codeOf(`/v2/other/blobs/${image.layers.amd64}`)).toBe('NAME_UNKNOWN');
  const page = await ask('/v2/tools/pause/tags/list?n=1');
  expect(await page.json()).toEqual({ name: 'tools/pause', tags: ['3.10'] });
  expect(page.headers.get('link')).toContain('last=3.10');
});

test('it is read-only, and serves nothing that was not prepared', async () => {
  const { ask, file, host, at, mirror, verify } = await served();
  for (const method of ['PUT', 'POST', 'PATCH', 'DELETE'])
    expect((await ask(file, { method })).status).toBe(405);
  for (const path of [
    '/files/../../list.json',
    '/files/%2e%2e/%2e%2e/list.json',
    '/mirror.json',
    '/files/%',
    '/files/',
  ]) {
    const [reply] = await once(get(`http://${host}`, { path }), 'response');
    expect(reply.resume().statusCode, path).toBe(404);
  }
  renameSync(join(mirror, 'files'), at('outside'));
  symlinkSync(at('outside'), join(mirror, 'files'));
  expect((await ask(file)).status).toBe(404);
  expect((await verify()).stderr).toContain('leads out of the folder');
});

test('the variables point the roots at the mirror, and each file that they would not move', () => {
  const files = ['amd64', 'arm64'].map((architecture) => ({
    url: `https://example.com/tool-${architecture}`,
    variable: 'tool_download_url',
    digest: digestOf(''),
    size: 0,
  }));
  const lines = pointingVariables(
    { formatVersion: 1, files, images: [], missing: [] },
    'http://192.0.2.5:8080',
  );
  expect(valueToJson(parseYaml(lines.join('\n'), ''))).toMatchObject({
    files_repo: 'http://192.0.2.5:8080/files',
    dl_k8s_io_url: '{{ files_repo }}/dl.k8s.io',
    tool_download_url: '{{ files_repo }}/example.com/tool-{{ image_arch }}',
    registry_host: '192.0.2.5:8080',
    kube_image_repo: '{{ registry_host }}',
    containerd_registries_mirrors: [
      { prefix: '192.0.2.5:8080', mirrors: [{ host: 'http://192.0.2.5:8080' }] },
    ],
  });
});
