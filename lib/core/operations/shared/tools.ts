import {
  adHocCall,
  binDir,
  endpoint,
  ETCD_PORTS,
  installed,
  isIpAddress,
  kubeconfigsNameTheFirst,
  stringVar,
  type EtcdClusterName,
} from '../../inventory';
import type { Cluster, ConfigMapName } from '../../model';
import { asWord, pipeline, sh, type Shell } from '../../shell';

export function localApiEndpoint(cluster: Cluster, host: string): string {
  const bound = stringVar(cluster.view, host, 'kube_apiserver_bind_address') ?? '';
  const isOneAddress = isIpAddress(bound) && bound !== '0.0.0.0' && bound !== '::';
  return endpoint(isOneAddress ? bound : '127.0.0.1', cluster.settings.apiPort);
}

/** kubectl with the API server on `host` itself, whichever one its kubeconfig names. */
export function localKubectl(cluster: Cluster, host: string): Shell {
  const server = `https://${localApiEndpoint(cluster, host)}`;
  return sh`${adminKubectl(cluster, host)} ${`--server=${server}`}`;
}

/** Root's own kubeconfig is shorter, but is a copy that can be stale or name another cluster. */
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

/** Kubespray's wrapper knows the host's certificates. `env -i` drops ETCDCTL_ variables, which clash with flags. */
export function etcdctl(cluster: Cluster, host: string, which: EtcdClusterName = 'main'): Shell {
  const wrapper = sh`env -i ${`PATH=${binDir(cluster, host)}`} etcdctl.sh`;
  if (which === 'main') return wrapper;
  return sh`${wrapper} ${`--endpoints=https://127.0.0.1:${ETCD_PORTS[which].client}`}`;
}

/** Runs `script` as root on every host of `limit`. `raw` works before Python is installed. */
export function onEachHost(
  cluster: Cluster,
  inventoryPath: string,
  limit: readonly string[],
  script: Shell,
  ...more: string[]
): Shell {
  const call = [...adHocCall(cluster, inventoryPath), ...more];
  return sh`${call} ${`--limit=${limit.join(',')}`} -m raw -a ${asWord(script)}`;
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
