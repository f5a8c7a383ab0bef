import { ETCD_PORTS, type EtcdClusterName } from '../cluster/address';
import { bastionOptions } from '../cluster/bastion';
import type { ConfigMapName } from '../model/action';
import type { Cluster } from '../model/cluster';
import { asWord, pipeline, sh, type Shell } from '../render/shell';
import { stringVar } from '../variables';

/** A program that Kubespray installs. sudo often drops `bin_dir` from PATH, so the path is full. */
export function installed(cluster: Cluster, host: string, program: string): string {
  const folder = stringVar(cluster.view, host, 'bin_dir') ?? cluster.settings.binDir;
  return `${folder}/${program}`;
}

export function kubectl(cluster: Cluster, host: string): Shell {
  const kubeconfig = `${cluster.settings.kubeConfigDir}/admin.conf`;
  return sh`${installed(cluster, host, 'kubectl')} ${`--kubeconfig=${kubeconfig}`}`;
}

/** The API's answer has no line end, so `echo` keeps what follows off its line. */
export function askIfReady(cluster: Cluster, host: string): Shell {
  return sh`${kubectl(cluster, host)} get --raw=/readyz && echo`;
}

/** The certificates that exist on `host`. */
export function etcdCredentials(cluster: Cluster, host: string): { flags: string[]; key: string } {
  const { etcdDeployment, kubeCertDir, etcdCertDir } = cluster.settings;
  const [ca, cert, key] =
    etcdDeployment === 'kubeadm'
      ? ['ca.crt', 'server.crt', 'server.key'].map((file) => `${kubeCertDir}/etcd/${file}`)
      : ['ca.pem', `admin-${host}.pem`, `admin-${host}-key.pem`].map(
          (file) => `${etcdCertDir}/${file}`,
        );
  return { flags: [`--cacert=${ca}`, `--cert=${cert}`, `--key=${key}`], key: key! };
}

/** etcdctl with its certificates, and no endpoint yet. */
export function etcdctlWithCertificates(cluster: Cluster, host: string): Shell {
  return sh`${installed(cluster, host, 'etcdctl')} ${etcdCredentials(cluster, host).flags}`;
}

export function etcdctl(cluster: Cluster, host: string, which: EtcdClusterName = 'main'): Shell {
  const endpoints = `--endpoints=https://127.0.0.1:${ETCD_PORTS[which].client}`;
  return sh`${etcdctlWithCertificates(cluster, host)} ${endpoints}`;
}

/** Runs `script` as root on every host of `limit`. `raw` works before Python is installed. */
export function onEachHost(
  cluster: Cluster,
  inventoryPath: string,
  limit: readonly string[],
  script: Shell,
): Shell {
  const options = ['-i', inventoryPath, '-b', ...bastionOptions(cluster)];
  return sh`ansible all ${options} ${`--limit=${limit.join(',')}`} -m raw -a ${asWord(script)}`;
}

export function namespaceOf(name: ConfigMapName): string {
  return name === 'cluster-info' ? 'kube-public' : 'kube-system';
}

export function rewriteConfigMap(
  cluster: Cluster,
  host: string,
  name: ConfigMapName,
  sedScript: Shell,
): Shell {
  const client = sh`${kubectl(cluster, host)} -n ${namespaceOf(name)}`;
  return pipeline([
    sh`${client} get configmap ${name} -o yaml`,
    sh`sed ${sedScript}`,
    sh`${client} replace -f -`,
  ]);
}

export function restartKubeProxy(cluster: Cluster, host: string): Shell {
  return sh`${kubectl(cluster, host)} -n kube-system rollout restart daemonset/kube-proxy`;
}
