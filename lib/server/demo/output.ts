// What etcdctl and kubectl would print on a made-up cluster.
import { createHash } from 'node:crypto';
import { MARKS } from '@/lib/core/evidence';
import type { Role } from '@/lib/core/model';
import { workloadsOn } from './workloads';

export interface MadeUpMachine {
  name: string;
  address: string;
  roles: Role[];
  down?: boolean;
  /** The name of its Node where that differs; null where it has none. */
  node?: string | null;
}

export interface MadeUpCluster {
  name: string;
  version: string;
  machines: MadeUpMachine[];
}

const digestOf = (text: string): bigint =>
  createHash('sha256').update(text).digest().readBigUInt64BE();

/** JSON.stringify cannot write a 64-bit number. */
const etcdJson = (value: unknown): string =>
  JSON.stringify(value, (_, field: unknown) =>
    typeof field === 'bigint' ? `#${field}` : field,
  ).replace(/"#(\d+)"/g, '$1');

const clientUrl = ({ address }: MadeUpMachine): string => `https://${address}:2379`;

function etcdOutputs(cluster: string, members: MadeUpMachine[]): [string, string][] {
  const idOf = ({ address }: MadeUpMachine): bigint => digestOf(`${cluster} ${address}`);
  const header = { cluster_id: digestOf(cluster) };
  const living = members.filter(({ down }) => !down);
  const list = members.map((member, index) => ({
    ID: idOf(member),
    name: `etcd${index + 1}`,
    peerURLs: [`https://${member.address}:2380`],
    clientURLs: [clientUrl(member)],
  }));
  const health = members.map((member) => ({
    endpoint: clientUrl(member),
    health: !member.down,
    error: member.down ? 'context deadline exceeded' : undefined,
  }));
  const status = living.map((member, index) => ({
    Endpoint: clientUrl(member),
    Status: {
      header: { ...header, member_id: idOf(member) },
      version: '3.5.26',
      dbSize: 84_000_000 + index * 700_000,
      leader: idOf(living.at(-1)!),
    },
  }));
  return [
    ['etcdctl member list', etcdJson({ header, members: list })],
    ['etcdctl alarm list', etcdJson({ header })],
    ['etcdctl endpoint health --cluster', etcdJson(health)],
    ['etcdctl endpoint status --cluster', etcdJson(status)],
  ];
}

function nodeObject({ name, node, address, roles, down }: MadeUpMachine, version: string): object {
  const role = 'node-role.kubernetes.io/control-plane';
  const labels = { 'kubernetes.io/hostname': node ?? name };
  return {
    kind: 'Node',
    metadata: {
      name: node ?? name,
      labels: roles.includes('control-plane') ? { ...labels, [role]: '' } : labels,
    },
    spec: roles.includes('worker') ? {} : { taints: [{ key: role, effect: 'NoSchedule' }] },
    status: {
      conditions: [{ type: 'Ready', status: down ? 'Unknown' : 'True' }],
      addresses: [{ type: 'InternalIP', address }],
      allocatable: { cpu: '16', memory: '64Gi', pods: '110' },
      nodeInfo: { kubeletVersion: `v${version}` },
    },
  };
}

function kubectlOutputs({ version, machines }: MadeUpCluster): [string, string][] {
  const nodes = machines.filter(
    ({ node, roles }) => node !== null && roles.some((role) => role !== 'etcd'),
  );
  const { pods, budgets, volumes } = workloadsOn(
    nodes.map(({ name, node, roles }) => ({
      name: node ?? name,
      isWorker: roles.includes('worker'),
    })),
  );
  const list = (items: object[]): string =>
    JSON.stringify({ apiVersion: 'v1', items, kind: 'List' });
  const release = { gitVersion: `v${version}` };
  return [
    ['kubectl version', JSON.stringify({ clientVersion: release, serverVersion: release })],
    ['kubectl get nodes', list(nodes.map((node) => nodeObject(node, version)))],
    ['kubectl get pods -A', list(pods)],
    ['kubectl get pdb -A', list(budgets)],
    ['kubectl get pv', list(volumes)],
    ['kubectl get volumeattachments', list([])],
  ];
}

/** In the form of the collect script's output. */
export function collectedOutput(cluster: MadeUpCluster, at = new Date()): string {
  const members = cluster.machines.filter(({ roles }) => roles.includes('etcd'));
  const outputs = [...etcdOutputs(cluster.name, members), ...kubectlOutputs(cluster)];
  return [
    `${MARKS.start} ${at.toISOString()}`,
    ...outputs.flatMap(([command, text]) => [
      `${MARKS.command} ${command}`,
      text,
      `${MARKS.exit} 0`,
    ]),
    MARKS.end,
    '',
  ].join('\n');
}
