// Real clients against the mirror: skopeo, and a plan's check through Ansible and curl.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { workplace } from '@/test/mirror/command-line';
import { listening, serving, upstream } from '@/test/mirror/servers';
import { add, planFor } from '@/test/plans';
import { writeFiles } from '@/test/runner/files';
import { needProgram } from './support/programs';

const run = promisify(execFile);

test('skopeo reads the folder, and pulls from the server', async (context) => {
  const program = needProgram(context, 'skopeo');
  const skopeo = (...args) =>
    run(program, ['--insecure-policy', '--override-arch', 'amd64', ...args]);
  const [{ prepare, mirror, at }, source] = [workplace(), await upstream()];
  const image = { ...source.image('tools/pause', '3.10'), platforms: ['linux/amd64'] };
  await prepare({ images: [image] });

  await skopeo('copy', '--all', `oci:${mirror}:${image.name}`, `dir:${at('from-folder')}`);
  const served = `docker://${await serving(mirror)}/tools/pause`;
  await skopeo(
    'copy',
    '--src-tls-verify=false',
    `${served}@${image.digest}`,
    `dir:${at('pulled')}`,
  );
  const { stdout } = await skopeo('inspect', '--tls-verify=false', `${served}:3.10`);
  expect(JSON.parse(stdout)).toMatchObject({
    Digest: image.digest,
    RepoTags: ['3.10'],
    Layers: [image.layers.amd64],
  });
});

test('a new host names each item that its mirrors lack, also behind a token', async (context) => {
  const ansible = needProgram(context, 'ansible', 'ansible-core');
  needProgram(context, 'curl');
  const { folder } = workplace();
  const [lacking, granted] = [new Set<string>(), new Set<string>()];
  const host = await listening(({ url, headers }, response) => {
    const challenge = `Bearer realm="http://${host}/token",service="test"`;
    if (url.startsWith('/token?service=test&scope=repository:'))
      return response.end('{\n "token": "a.b-c"}');
    if (url.startsWith('/v2/') && headers.authorization !== 'Bearer a.b-c')
      return response.writeHead(401, { 'www-authenticate': challenge }).end();
    granted.add(url);
    response.writeHead(lacking.has(url) ? 404 : 200).end();
  });
  const vars = {
    files_repo: `http://${host}`,
    dl_k8s_io_url: '{{ files_repo }}',
    github_url: '{{ files_repo }}',
    kube_image_repo: host,
    kube_network_plugin: 'cni',
    containerd_registries_mirrors: [{ prefix: host, mirrors: [{ host: `http://${host}` }] }],
  };
  const plan = planFor([add('w4')], { vars });
  const { command } = plan.steps.find(({ task }) => task === 'mirrors') as { command: string };
  writeFiles(folder, {
    [plan.inventory.path]: 'w4 ansible_connection=local ansible_become=false\n',
  });
  const env = {
    PATH: `${dirname(ansible)}:${process.env.PATH}`,
    HOME: folder,
    LC_ALL: 'C.UTF-8',
    NODE_ENV: 'test' as const,
  };
  const ask = () =>
    run('sh', ['-c', `exec </dev/null >out 2>&1; ${command}`], { cwd: folder, env }).then(
      () => true,
      () => false,
    );
  const read = () => readFileSync(join(folder, 'out'), 'utf8');

  expect(await ask(), read()).toBe(true);
  const architecture = process.arch === 'arm64' ? 'arm64' : 'amd64';
  // Seven files, and kube-proxy, pause and the two DNS images.
  expect(granted.size).toBe(11);
  lacking
    .add(`/release/v1.34.3/bin/linux/${architecture}/kubelet`)
    .add('/v2/kube-proxy/manifests/v1.34.3');
  expect(await ask()).toBe(false);
  expect(read()).toContain(
    `Missing: ${[...lacking].map((path) => `http://${host}${path}`).join(' ')}`,
  );
});
