// `kubectl get nodes,pods -A -o json` of a very large cluster, read by the CLI and by the server.
import { appendFileSync, openAsBlob, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hostsOf, inventoryFiles, TAG, writeFiles, type Host } from './clusters';
import { withDashboard } from './dashboard';
import {
  costsOf,
  describeCost,
  inScratchFolder,
  QUORATE,
  tenfold,
  typicalCost,
  type Cost,
  type Result,
} from './measure';

const PODS_ON_EACH_NODE = 30;
const RUNS = 3;
const MOST_MEGABYTES = 1024;

const nodeOf = ({ name, address }: Host): object => ({
  apiVersion: 'v1',
  kind: 'Node',
  metadata: { name, labels: { 'kubernetes.io/hostname': name, 'kubernetes.io/os': 'linux' } },
  spec: {},
  status: {
    addresses: [{ type: 'InternalIP', address }],
    allocatable: { cpu: '16', memory: '64Gi', pods: '110' },
    conditions: [{ type: 'Ready', status: 'True' }],
    nodeInfo: { kubeletVersion: 'v1.34.3' },
  },
});

/** Most of a real pod's JSON is of no use to Quorate; the environment stands for that part. */
const podOf = (node: string, app: number): object => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: {
    name: `app${app}-${node}`,
    namespace: `team${app % 5}`,
    labels: { app: `app${app}`, 'pod-template-hash': '6d4cf56db6' },
    ownerReferences: [{ kind: 'ReplicaSet', name: `app${app}`, controller: true }],
  },
  spec: {
    nodeName: node,
    containers: [
      {
        name: 'main',
        env: Array.from({ length: 12 }, (_, index) => ({ name: `SETTING_${index}`, value: node })),
        resources: { requests: { cpu: '100m', memory: '256Mi' } },
      },
    ],
    tolerations: [{ key: 'node.kubernetes.io/not-ready', operator: 'Exists', effect: 'NoExecute' }],
  },
  status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
});

function writeEvidence(path: string, nodes: number): void {
  writeFileSync(path, '{\n    "apiVersion": "v1",\n    "items": [\n');
  hostsOf(nodes).forEach((host, index) => {
    const pods = Array.from({ length: PODS_ON_EACH_NODE }, (_, app) => podOf(host.name, app));
    const items = [nodeOf(host), ...pods].map((item) => JSON.stringify(item, null, 4));
    appendFileSync(
      path,
      (index > 0 ? ',\n' : '') + items.join(',\n').replace(/^/gm, ' '.repeat(8)),
    );
  });
  appendFileSync(path, '\n    ],\n    "kind": "List"\n}\n');
}

/** Of the server and its workers together. */
function peakMegabytes(pid: number): number {
  const workers = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  const peakOf = (id: number | string): number =>
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))![1]);
  return [pid, ...workers].map(peakOf).reduce((sum, peak) => sum + peak) / 1024;
}

function importOnce(path: string, nodes: number): Promise<Cost> {
  return withDashboard(async ({ admin, pid }) => {
    const cluster = await admin.addCluster('large', nodes);
    const started = performance.now();
    await admin.request(`/api/v1/clusters/${cluster}/evidence`, {
      method: 'POST',
      headers: { 'content-type': 'text/plain' },
      body: await openAsBlob(path),
    });
    return { seconds: (performance.now() - started) / 1000, megabytes: peakMegabytes(pid) };
  });
}

async function importOnServer(path: string, nodes: number): Promise<Cost> {
  const samples: Cost[] = [];
  while (samples.length < RUNS) samples.push(await importOnce(path, nodes));
  return typicalCost(samples);
}

export function evidence(): Promise<Result[]> {
  return inScratchFolder(async (folder) => {
    const fileOf = (nodes: number): string => join(folder, `${nodes}.json`);
    const commands = [500, 5_000].map((nodes) => {
      writeFiles(join(folder, String(nodes)), inventoryFiles(nodes, 'ini'));
      writeEvidence(fileOf(nodes), nodes);
      return [
        ...QUORATE,
        'check',
        `${nodes}/hosts.ini`,
        '--kubespray',
        TAG,
        '--evidence',
        fileOf(nodes),
      ];
    });
    const costs = {
      '`quorate check`': costsOf(commands, folder, RUNS),
      'the server': [
        await importOnServer(fileOf(500), 500),
        await importOnServer(fileOf(5_000), 5_000),
      ],
    };
    const size = Math.round(statSync(fileOf(5_000)).size / 2 ** 20);
    return Object.entries(costs).flatMap(([reader, [small, large]]) => [
      {
        what: `Evidence of 5,000 Nodes and 150,000 pods (${size} MB), ${reader}`,
        measured: describeCost(large!),
        target: 'under 1 GB',
        met: large!.megabytes < MOST_MEGABYTES,
      },
      tenfold(`A tenth of that evidence to all of it, ${reader}`, small!, large!),
    ]);
  });
}
