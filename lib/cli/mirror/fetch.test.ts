import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { quorate, workplace } from '@/test/mirror/command-line';
import { digestOf, listening, serving, upstream } from '@/test/mirror/servers';
import { bundleRequest } from '@/test/runner/controller';
import { writeFiles } from '@/test/runner/files';
import { newSigner } from '@/test/runner/signing';
import { packBundle } from '@/lib/core/carry';
import { add } from '@/test/plans';

const LOGIN = `Basic ${btoa('me:Zq7hunter2')}`;
/** Nothing listens on it. */
const CLOSED = '127.0.0.1:1';

describe('check', () => {
  test('passes a whole mirror, and names each item that one lacks or has wrong', async () => {
    const [{ check }, team] = [workplace(), await upstream()];
    const files = ['/kubelet', '/runc', '/cni'].map((path) => team.file(path));
    const [pause, proxy] = [team.image('pause', '3.10'), team.image('kube-proxy', 'v1')];
    const lone = team.image('nginx', 'v1', ['amd64']);
    const list = { files, images: [pause, proxy, { ...lone, platforms: ['linux/amd64'] }] };
    expect(await check(list)).toMatchObject({
      status: 0,
      stdout: 'The mirror has 6 of 6 items.\n',
    });

    team.held.delete('/runc');
    team.file('/cni', Buffer.from('an error page'));
    team.held.delete(`/v2/kube-proxy/blobs/${proxy.layers.arm64}`);
    list.images[2] = { ...lone, platforms: ['linux/arm64'] };
    const { status, stdout } = await check(list, '--json');
    expect(status).toBe(1);
    expect(JSON.parse(stdout).missing).toEqual([
      { item: files[1].url, reason: 'the server answered 404 Not Found' },
      { item: files[2].url, reason: expect.stringContaining('its checksum is') },
      { item: proxy.name, reason: `its layer ${proxy.layers.arm64} is missing` },
      { item: lone.name, reason: 'it has no image for linux/arm64' },
    ]);
  });

  test('does not take the internet for the mirror', async () => {
    const [{ check }, proxy] = [workplace(), await upstream()];
    for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, proxy.host);
    const file = { ...proxy.file('/runc'), url: 'http://github.com/runc' };
    const { status, stdout } = await check({ files: [file], images: [{ name: 'nginx:1' }] });
    expect([status, stdout.match(/from the internet/g).length, proxy.asked]).toEqual([1, 2, []]);
  });

  test('does not pass a list that lacks a download', async () => {
    const unknown = [{ kind: 'download', name: 'runc', reason: 'it uses a lookup' }];
    expect(await workplace().check({ files: [], unknown })).toMatchObject({ status: 1 });
  });

  test.each([
    [{}, 'neither "files" nor "images"'],
    [{ files: [{ url: 'file:///etc/passwd' }] }, 'files[0].url: this is no HTTP URL'],
    [{ files: [{ url: `http://${CLOSED}/a`, checksum: 'abc' }] }, 'files[0].checksum'],
    [{ images: [{ name: `${CLOSED}/../a:1` }] }, 'images[0].name'],
  ])('refuses the list %j', async (list, cause) => {
    expect(await workplace().check(list)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
  });
});

describe('prepare', () => {
  test('resumes a download that breaks, and fetches nothing twice', async () => {
    const [{ prepare, verify }, source] = [workplace(), await upstream()];
    const list = { files: [source.file('/kubelet')] };
    source.intercept = (_, response) => {
      if (source.asked.length === 2) return response.writeHead(503).end();
      if (source.asked.length > 1) return false;
      response.writeHead(200, { 'content-length': 4000 });
      response.write(source.held.get('/kubelet').subarray(0, 1500), () => response.socket.end());
      return true;
    };
    expect((await prepare(list)).status).toBe(0);
    expect((await prepare(list)).status).toBe(0);
    expect(source.asked.map(({ headers }) => headers.range)).toEqual([
      undefined,
      'bytes=1500-',
      'bytes=1500-',
    ]);
    expect((await verify()).status).toBe(0);
  });

  test('keeps nothing that differs from its checksum or digest, and the folder does not verify', async () => {
    const [{ prepare, verify }, source] = [workplace(), await upstream()];
    const files = [
      { ...source.file('/kubelet'), checksum: digestOf('other') },
      source.file('/runc'),
    ];
    const [pause, proxy] = [source.image('pause', '3.10'), source.image('proxy', 'v1', ['amd64'])];
    source.held.set(`/v2/pause/blobs/${pause.layers.arm64}`, Buffer.from('other'));
    source.held.set(
      `/v2/proxy/manifests/${digestOf('other')}`,
      source.held.get('/v2/proxy/manifests/v1'),
    );
    const pinned = { name: `${proxy.name}@${digestOf('other')}` };
    const { status, stderr } = await prepare({ files, images: [pause, pinned] });
    expect(status).toBe(1);
    expect(stderr).toContain(`${files[0].url}: its checksum is`);
    expect(stderr).toContain(`${pause.name}: its checksum is`);
    expect(stderr).toContain(`${pinned.name}: its manifest is ${proxy.digest}`);
    expect((await verify()).stderr.match(/is missing/g)).toHaveLength(3);
  });

  test('logs in as docker and curl would, and keeps logins from other servers and from the folder', async () => {
    const [{ prepare, folder, mirror }, source, storage] = [
      workplace(),
      await upstream(),
      await upstream(),
    ];
    const image = source.image('pause', '3.10', ['amd64']);
    const files = [source.file('/kubelet'), source.file('/runc')];
    files[1].url = files[1].url.replace('//', '//me:Zq7hunter2@');
    source.held.forEach((bytes, path) => storage.held.set(path, bytes));
    source.intercept = ({ url, headers: { authorization } }, response) => {
      const challenge = `Bearer realm="http://${source.host}/token",service="test"`;
      if (authorization !== (url.startsWith('/v2/') ? 'Bearer granted' : LOGIN))
        return response.writeHead(401, { 'www-authenticate': challenge }).end();
      if (url.startsWith('/token')) return response.end('{"token": "granted"}');
      return (
        url.includes('/blobs/') &&
        response.writeHead(307, { location: `http://${storage.host}${url}` }).end()
      );
    };
    expect((await prepare({ files, images: [image] })).stderr.match(/needs a login/g)).toHaveLength(
      2,
    );

    writeFiles(folder, {
      '.docker/config.json': JSON.stringify({ auths: { [source.host]: { auth: LOGIN.slice(6) } } }),
      '.netrc': 'machine 127.0.0.1\n  login me password Zq7hunter2\n',
    });
    const { status, stdout, stderr } = await prepare({ files, images: [image] });
    expect(status).toBe(0);
    expect(storage.asked.map(({ headers }) => headers.authorization)).toEqual([
      undefined,
      undefined,
    ]);
    expect(stdout + stderr + readFileSync(join(mirror, 'mirror.json'))).not.toContain('hunter');
  });

  test.each(['credHelpers', 'credsStore'])('asks the credential helper in %s', async (key) => {
    const [{ prepare, folder, at }, source] = [workplace(), await upstream()];
    const image = source.image('pause', '3.10', ['amd64']);
    source.intercept = ({ headers: { authorization } }, response) =>
      authorization !== LOGIN && response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    const reply = JSON.stringify({ Username: 'me', Secret: 'Zq7hunter2' });
    writeFiles(folder, {
      '.docker/config.json': JSON.stringify({
        [key]: key === 'credsStore' ? 'site' : { [source.host]: 'site' },
      }),
      'docker-credential-site': `#!/bin/sh\n[ "$1 $(cat)" = 'get ${source.host}' ] && echo '${reply}'`,
    });
    expect((await prepare({ images: [image] })).stderr).toContain('needs a login');
    chmodSync(at('docker-credential-site'), 0o755);
    vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
    expect((await prepare({ images: [image] })).status).toBe(0);
  });

  test('goes through the proxy that the environment names', async () => {
    const [{ prepare }, proxy] = [workplace(), await upstream()];
    const file = { ...proxy.file('/kubelet'), url: `http://${CLOSED}/kubelet` };
    vi.stubEnv('http_proxy', proxy.host);
    expect((await prepare({ files: [file] })).status).toBe(0);
    expect(proxy.asked.map(({ path }) => path)).toEqual([file.url]);
  });

  test('turns to upstream where the site’s mirror cannot be reached, not where it lacks an item', async () => {
    const [{ prepare, mirror }, source] = [workplace(), await upstream()];
    const { url, checksum } = source.file('/release/kubelet');
    const lacking = await listening((_, response) => response.writeHead(404).end());
    const at = (site) => ({
      files: [{ url: `http://${site}/k8s/kubelet`, upstream: url, checksum }],
      images: [{ name: `${site}/k8s/pause:3.10`, upstream: source.image('pause', '3.10').name }],
    });
    expect(await prepare(at(lacking))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--upstream'),
    });
    expect(source.asked).toEqual([]);
    expect((await prepare(at(CLOSED))).status).toBe(0);
    const host = await serving(mirror);
    const paths = [
      `/files/${source.host}/release/kubelet`,
      '/k8s/kubelet',
      '/v2/pause/manifests/3.10',
      '/v2/k8s/pause/manifests/3.10',
    ];
    for (const path of paths) expect((await fetch(`http://${host}${path}`)).status, path).toBe(200);
  });

  test('refuses a path that leaves the folder, and two images that would share a name', async () => {
    const [{ prepare }, one, other] = [workplace(), await upstream(), await upstream()];
    const escaping = await prepare({ files: [{ url: `http://${one.host}/a%2F..%2F..%2F..%2Fb` }] });
    expect(escaping).toMatchObject({ status: 2, stderr: expect.stringContaining('names no file') });
    const images = [one.image('pause', '1'), other.image('pause', '1', ['amd64'])];
    expect(await prepare({ images })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('served as pause:1'),
    });
  });
});

test('verify names each damaged or missing item', async () => {
  const [{ prepare, verify, mirror }, source] = [workplace(), await upstream()];
  const [files, image] = [
    [source.file('/kubelet'), source.file('/runc')],
    source.image('pause', '3.10'),
  ];
  await prepare({ files, images: [image] });
  writeFileSync(
    join(mirror, 'files', source.host.replace(':', '_'), 'kubelet'),
    Buffer.alloc(4000),
  );
  rmSync(join(mirror, 'blobs', image.layers.arm64.replace(':', '/')));
  writeFileSync(join(mirror, 'index.json'), '{}');
  const { status, stderr } = await verify();
  expect(status).toBe(2);
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringMatching(`${files[0].url}: .* its checksum differs`),
    expect.stringMatching(`${image.name}: .* is missing`),
    expect.stringContaining('index.json is damaged'),
  ]);
});

test('a bundle’s signature covers the mirror that it names', async () => {
  const [{ prepare, at, mirror }, source] = [workplace(), await upstream()];
  const { stdout } = await prepare({ files: [source.file('/kubelet')] });
  const { signed, pem } = newSigner();
  const request = { ...bundleRequest([add('w4')]), signed, mirror: /sha256:\w+/.exec(stdout)[0] };
  writeFiles(at('.'), { 'bundle.tar.gz': packBundle(request).bytes, 'site.pem': pem });
  const verify = () =>
    quorate(
      'bundle',
      'verify',
      at('bundle.tar.gz'),
      '--public-key',
      at('site.pem'),
      '--mirror',
      mirror,
    );
  expect(await verify()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('and is whole'),
  });

  await prepare({ files: [source.file('/kubelet', Buffer.from('another program'))] });
  expect(await verify()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`the bundle names ${request.mirror}`),
  });
});
