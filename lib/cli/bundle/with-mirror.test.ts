import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { workplace } from '@/test/mirror/command-line';
import { upstream } from '@/test/mirror/servers';
import { add, clusterFiles } from '@/test/plans';
import { withBuiltCli } from '@/test/runner/build';
import { openController } from '@/test/runner/controller';
import { writeFiles } from '@/test/runner/files';

const built = withBuiltCli();

test('a bundle names its mirror, carries it, and is served by it', async (context) => {
  const [{ folder, at, prepare }, source] = [workplace(), await upstream()];
  const [program, ...first] = built.quorate;
  const quorate = (words) => {
    const ended = spawnSync(program, [...first, ...words.split(' ')], {
      cwd: folder,
      encoding: 'utf8',
    });
    return `${ended.status} ${ended.stdout}${ended.stderr}`;
  };
  await prepare({ files: [source.file('/kubelet')] });
  writeFiles(at('prod'), clusterFiles());
  writeFileSync(at('add.json'), JSON.stringify({ title: 'Add', operations: [add('w4')] }));
  quorate('plan prod/hosts.ini --kubespray v2.30.0 --change add.json --out plan');
  expect(quorate('bundle build plan --out b.tar.gz --mirror mirror')).toMatch(/^0 /);
  expect(quorate('bundle unpack b.tar.gz --out stick --mirror mirror')).toMatch(
    /^0 .* with mirror/,
  );
  expect(quorate('bundle unpack b.tar.gz --out stick')).toMatch(/^2 .*not empty/);
  expect(quorate('bundle verify stick')).toMatch(
    /^0 [^]*the one that the bundle names, and is whole/,
  );
  writeFileSync(at(`stick/mirror/files/${source.host.replace(':', '_')}/kubelet`), 'altered');
  expect(quorate('bundle verify stick')).toMatch(/^2 .*kubelet is damaged/);

  const serve = ['mirror', 'serve', at('mirror'), '--port', '0', '--bundle', at('b.tar.gz')];
  const server = openController(context).start([...built.quorate, ...serve]);
  let origin;
  await server.until(({ output }) => (origin = /Serving .* at (\S+)\. /.exec(output)?.[1]));
  const served = await (await fetch(`${origin}/bundle.tar.gz`)).arrayBuffer();
  expect(Buffer.from(served).equals(readFileSync(at('b.tar.gz')))).toBe(true);

  await prepare({ files: [source.file('/kubeadm')] });
  expect(quorate('bundle unpack b.tar.gz --out other --mirror mirror')).toMatch(
    /^2 .*the bundle names/,
  );
  expect(quorate('mirror serve mirror --port 0 --bundle b.tar.gz')).toMatch(/^2 .*it names mirror/);
});
