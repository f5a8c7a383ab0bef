// A small cluster and the calls that take a change through its life.
import { randomUUID } from 'node:crypto';
import type { Client } from './client';

export const HOSTS = `[kube_control_plane]
cp1 ansible_host=192.0.2.11 ip=192.0.2.11
cp2 ansible_host=192.0.2.12 ip=192.0.2.12
cp3 ansible_host=192.0.2.13 ip=192.0.2.13

[etcd:children]
kube_control_plane

[kube_node]
w1 ansible_host=192.0.2.21 ip=192.0.2.21
w2 ansible_host=192.0.2.22 ip=192.0.2.22

[all:vars]
kube_version=1.33.7
`;

export const ADD_WORKER = { key: 'add', type: 'add', host: 'w3', address: '192.0.2.23' };
export const REPLACE_CP3 = {
  key: 'cp',
  type: 'replace',
  host: 'cp3',
  with: 'cp4',
  address: '192.0.2.14',
};

export const settingsOf = (name: string, tag = 'v2.30.0') => ({
  name,
  tag,
  inventoryPath: 'inventory/test/inventory.ini',
});

export function uploadOf(files: Record<string, string | Uint8Array>) {
  const encoded = Object.entries(files).map(([path, content]) => ({
    path,
    base64: Buffer.from(content).toString('base64'),
  }));
  return { files: encoded };
}

export function newCluster(
  author: Client,
  upload: object = { text: HOSTS },
  name: string = randomUUID(),
) {
  return author.ok('POST', '/clusters', { ...settingsOf(name), upload });
}

/** Returns the change's path below /api/v1. */
export async function newDraft(author: Client, cluster, draft = {}): Promise<string> {
  const body = { title: 'A change', operations: [ADD_WORKER], ...draft };
  return `/changes/${(await author.ok('POST', `/clusters/${cluster.id}/changes`, body)).id}`;
}

/** Returns the plan that was submitted. */
export async function submit(author: Client, change: string) {
  const { version } = await author.ok('GET', `${change}/draft`);
  const { revision } = await author.ok('POST', `${change}/submit`, { version });
  return author.ok('GET', `${change}/revisions/${revision}/plan`);
}

export function approvalOf({ digest, findings }) {
  const acknowledgements = findings
    .filter(({ severity }) => severity === 'acknowledge')
    .map(({ id }) => ({ finding: id, reason: 'Accepted for this test.' }));
  return { kind: 'approve', digest, acknowledgements };
}

export async function setPolicy(admin: Client, cluster, policy: object) {
  const path = `/clusters/${cluster.id}/policy`;
  return admin.ok('PUT', path, { ...(await admin.ok('GET', path)), ...policy });
}

/** From `from` to `to` hours after now, as a draft's window or a freeze is typed. */
export function hoursAhead(from: number, to: number) {
  const typed = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(0, 16);
  return { start: typed(from), end: typed(to), timeZone: 'UTC' };
}

export function start(client: Client, change: string, { digest }, breakGlassReason?: string) {
  return client.call('POST', `${change}/run`, { digest, breakGlassReason });
}

export function approve(client: Client, change: string, plan) {
  return client.call('POST', `${change}/decisions`, approvalOf(plan));
}
