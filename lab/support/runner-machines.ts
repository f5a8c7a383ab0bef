import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { kubeadmConfig, node } from '@/test/evidence/objects';
import { addressOf, CONTROL_PLANES } from '@/test/plans';
import { writeFiles } from '@/test/runner/files';

const FOLDERS = [
  'requests',
  'down',
  'machine/root',
  'machine/etc/nginx',
  'machine/run/systemd/system',
];

/** What a plan's steps read, beyond the Nodes and kubeadm's ConfigMaps. */
const clusterObjects = () => [
  {
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: { namespace: 'default', name: 'kubernetes' },
    addressType: 'IPv4',
    endpoints: CONTROL_PLANES.map((host) => ({ addresses: [addressOf(host)] })),
  },
];

/** Plays systemd for the stand-in playbooks, which ask through `lab-machine`. */
export async function openMachines(context, lab) {
  const { etcd, api, namespace, version, vars } = lab;
  const at = (path) => join(namespace.folder, path);
  for (const path of FOLDERS) mkdirSync(at(path), { recursive: true });
  for (const host of ['cp4', 'w2'])
    writeFiles(at('nodes'), { [`${host}.json`]: JSON.stringify(node(host, { version })) });
  writeFiles(api.configDir, { 'manifests/kube-apiserver.yaml': '--etcd-servers=\n' });
  symlinkSync(resolve('lab/support/runner-bin/kubeadm'), join(vars.bin_dir, 'kubeadm'));
  await namespace.addAddress(addressOf('w2'));
  await api.create(clusterObjects());
  const notePid = () => writeFileSync(at('api-server.pid'), String(api.process.pid));
  notePid();

  let known = CONTROL_PLANES;
  const actions = {
    async 'start-etcd'(host) {
      if (etcd.processes.has(host)) return;
      await etcd.readVoters('cp2');
      etcd.start(host);
      await etcd.untilServing();
    },
    async 'restart-api-server'() {
      await etcd.readVoters('cp2');
      // One API server plays every control plane's.
      if (String(known) === String(etcd.voters)) return;
      known = etcd.voters;
      await api.restart();
      notePid();
    },
    'upload-config': () => api.send([kubeadmConfig(addressOf('cp2'), etcd.voters)], 'replace'),
    async wipe(host) {
      await etcd.readVoters('cp2');
      if (!etcd.voters.includes(host)) await etcd.stop(host);
    },
  };
  /** By `host.action`: runs once, when that is done and before the playbook hears of it. */
  const hooks = new Map();
  const taken = new Set();
  const serve = async (request) => {
    const [host, action] = request.split('.');
    const hook = hooks.get(`${host}.${action}`);
    hooks.delete(`${host}.${action}`);
    taken.add(request);
    await actions[action]?.(host);
    await hook?.();
    rmSync(at(`requests/${request}`), { force: true });
  };
  const timer = setInterval(() => {
    for (const request of readdirSync(at('requests'))) if (!taken.has(request)) void serve(request);
  }, 25);
  context.onTestFinished(() => clearInterval(timer));

  return {
    hooks,
    async powerOff(host) {
      writeFileSync(at(`down/${host}`), '');
      await etcd.stop(host);
      await api.setStatus([node(host, { version, ready: 'Unknown' })]);
    },
  };
}
