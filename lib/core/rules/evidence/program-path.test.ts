import { expect, test } from 'vitest';
import { ALL_HOSTS, nodes, planWith, saidBy } from '@/test/evidence';
import { removeWorker } from '@/test/own-steps';
import { remove } from '@/test/plans';

const running = (osImage) =>
  nodes(Object.fromEntries(ALL_HOSTS.map((host) => [host, { nodeInfo: { osImage } }])));
const FLATCAR = running('Flatcar Container Linux by Kinvolk 4230.2.1 (Oklo)');
const said = (change, outputs, vars) => saidBy('program-path', planWith(change, outputs, { vars }));

test('on Flatcar the commands need bin_dir to be /opt/bin', () => {
  expect(said([remove('w3')], [FLATCAR])).toEqual([
    expect.stringMatching(/^block: .*\/usr\/local\/bin, but .* run Flatcar/),
  ]);
  expect(said([remove('w3')], [FLATCAR], { bin_dir: '/opt/bin' })).toEqual([]);
});

test('Fedora CoreOS keeps the inventory’s bin_dir', () => {
  expect(said([remove('w3')], [running('Fedora CoreOS 42.20250803.3.0')])).toEqual([]);
});

test('a wide table shows it too', () => {
  const table = `NAME   STATUS   ROLES           AGE   VERSION   INTERNAL-IP   EXTERNAL-IP   OS-IMAGE   KERNEL-VERSION   CONTAINER-RUNTIME
cp1    Ready    control-plane   9d    v1.34.3   192.0.2.11    <none>        Flatcar Container Linux by Kinvolk 4230.2.1 (Oklo)   6.6.95-flatcar   containerd://2.1.5\n`;
  expect(said([remove('w3')], [table])).toEqual([expect.stringContaining('cp1 runs Flatcar')]);
});

test('without evidence, Flatcar’s Python is a sign', () => {
  expect(said([remove('w3')], [], { ansible_python_interpreter: '/opt/bin/python' })).toEqual([
    expect.stringMatching(/^acknowledge: .*seem to run Flatcar/),
  ]);
});

test('remove-node.yml finds its programs only if it bootstraps the host', () => {
  expect(said({ steps: removeWorker() }, [FLATCAR])).toEqual([]);
  expect(said({ steps: removeWorker('-e reset_nodes=false') }, [FLATCAR])).toHaveLength(1);
});
