import { expect, test } from 'vitest';
import { nodes, planWith, saidBy } from '@/test/evidence';
import { playbook } from '@/test/plans';

const GPU = { w3: { allocatable: { 'nvidia.com/gpu': '4' } } };
const said = (runs, odd, vars) =>
  saidBy('container-runtime', planWith({ steps: runs.map(playbook) }, [nodes(odd)], { vars }));

test.each(['cluster.yml', 'scale.yml', 'cluster.yml --tags=containerd'])(
  '%s overwrites a GPU node’s configuration',
  (run) => {
    expect(said(['cluster.yml --tags=nginx', run], GPU)).toEqual([
      expect.stringMatching(/^acknowledge: Step 2 .* GPU node w3\. It overwrites/),
    ]);
  },
);

test('tags that leave the runtime alone give a note, and a limit nothing', () => {
  expect(said(['cluster.yml --tags=nginx'], GPU)).toEqual([expect.stringMatching(/^note: .*w3/)]);
  expect(said(['cluster.yml --limit=etcd,kube_control_plane'], GPU)).toEqual([]);
});

test('a GPU runtime that the inventory holds is written again', () => {
  const vars = { containerd_additional_runtimes: [{ name: 'nvidia' }] };
  expect(said(['cluster.yml'], GPU, vars)).toEqual([]);
});

test('a runtime that the inventory does not name would be uninstalled', () => {
  const crio = { w1: { nodeInfo: { containerRuntimeVersion: 'cri-o://1.34.0' } } };
  expect(said(['cluster.yml'], crio)).toEqual([expect.stringMatching(/^block: .*w1, where cri-o/)]);
  expect(said(['cluster.yml'], crio, { container_manager: 'crio' })).toEqual([]);
});
