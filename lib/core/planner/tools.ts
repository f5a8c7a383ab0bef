import { ETCD_PORTS, httpsUrl, isIpAddress, type EtcdClusterName } from '../cluster/address';
import { kubeconfigsNameTheFirst } from '../cluster/api-address';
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

/** kubectl with the API server on `host` itself, whichever one its kubeconfig names. */
function localKubectl(cluster: Cluster, host: string): Shell {
  const bound = stringVar(cluster.view, host, 'kube_apiserver_bind_address') ?? '';
  const isOneAddress = isIpAddress(bound) && bound !== '0.0.0.0' && bound !== '::';
  const server = httpsUrl(isOneAddress ? bound : '127.0.0.1', cluster.settings.apiPort);
  return sh`${adminKubectl(cluster, host)} ${`--server=${server}`}`;
}

function adminKubectl(cluster: Cluster, host: string): Shell {
  const kubeconfig = `${cluster.settings.kubeConfigDir}/admin.conf`;
  return sh`${installed(cluster, host, 'kubectl')} ${`--kubeconfig=${kubeconfig}`}`;
}

export function kubectl(cluster: Cluster, host: string): Shell {
  return (kubeconfigsNameTheFirst(cluster) ? localKubectl : adminKubectl)(cluster, host);
}

/** The API's answer has no line end, so `echo` keeps what follows off its line. */
export function askIfReady(cluster: Cluster, host: string): Shell {
  return sh`${localKubectl(cluster, host)} get --raw=/readyz && echo`;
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

/** With its certificates, and no endpoint yet. etcdctl refuses a flag that is also exported. */
export function etcdctlWithCertificates(cluster: Cluster, host: string): Shell {
  return sh`env -i ${installed(cluster, host, 'etcdctl')} ${etcdCredentials(cluster, host).flags}`;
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
  ...more: string[]
): Shell {
  const options = ['-i', inventoryPath, '-b', ...bastionOptions(cluster), ...more];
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
