import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { apiServerPod, clusterInfo, kubeadmConfig, node } from '@/test/evidence/objects';
import { addressOf, CONTROL_PLANES, WORKERS } from '@/test/plans';
import { openEtcdLab } from './etcd-lab';
import { KubeApiServer } from './kube-api-server';
import { needProgram } from './programs';

/**
 * The cluster of `clusterFiles()`: etcd with TLS on cp1 to cp3, an API server on 127.0.0.1:6443,
 * a Ready Node for each host, and kubeadm's two ConfigMaps. All of it ends with the test.
 */
export async function openKubeLab(context, { workers = WORKERS } = {}) {
  const programs = {
    apiServer: needProgram(context, 'kube-apiserver', 'kubernetes-server from conda-forge'),
    kubectl: needProgram(context, 'kubectl', 'kubernetes-client from conda-forge'),
  };
  const etcdLab = await openEtcdLab(context);
  const { main: etcd, vars, runStep } = etcdLab;
  symlinkSync(programs.kubectl, join(vars.bin_dir, 'kubectl'));
  await etcd.found(CONTROL_PLANES);

  const api = new KubeApiServer(etcd, programs);
  await api.start();
  const { output } = await api.kubectl('get', '--raw=/version');
  const version = JSON.parse(output).gitVersion;
  await api.create([
    ...[...CONTROL_PLANES, ...workers].map((host) => node(host, { version })),
    ...CONTROL_PLANES.map((host) => apiServerPod(host, CONTROL_PLANES)),
    clusterInfo(addressOf('cp1')),
    kubeadmConfig(addressOf('cp1'), CONTROL_PLANES),
  ]);

  return {
    ...etcdLab,
    etcd,
    api,
    /** `folder`, `start`, `run` and `must`, inside the lab's network. */
    namespace: etcd.lab,
    /** The API server's and each Node's, with its leading `v`. */
    version,
    vars: { ...vars, kube_config_dir: api.configDir },
    /** Runs shell text as on `host`: until it ends, 127.0.0.1:2379 is that host's member. */
    runOn: (host, command) => runStep({ command, where: { hosts: [host] } }),
  };
}
