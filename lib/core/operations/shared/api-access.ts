import { endpoint, formerMachine, kubeconfigsNameTheFirst, writtenGroup } from '../../inventory';
import { listed, type ConfigMapName, type Machine } from '../../model';
import { allOf, sedLiteral, sh, Shell } from '../../shell';
import { nothingToUndo, undoByHand } from './backout';
import { CONTROLLER, onHosts, type Drafting } from './drafting';
import { namespaceOf, onEachHost, restartKubeProxy, rewriteConfigMap } from './tools';

export function addToBalancer(draft: Drafting, hosts: readonly string[]): void {
  if (draft.cluster.settings.balancer?.type !== 'external' || hosts.length === 0) return;
  draft.manual({
    task: 'balancer-add',
    about: hosts[0],
    title: `Add ${listed(hosts)} to the external load balancer`,
    why: `Kubespray does not manage the balancer at ${listed(draft.cluster.settings.balancer.names)}.`,
    expected: `The balancer shows each new backend healthy on port ${draft.cluster.settings.apiPort}.`,
    onFailure: 'Take the backend out again, and remove no control plane until this works.',
    backout: undoByHand('Take the backend out again.'),
    estimatedMinutes: 5,
  });
}

export function removeFromBalancer(draft: Drafting, host: string): void {
  if (draft.cluster.settings.balancer?.type !== 'external') return;
  draft.manual({
    task: 'balancer-remove',
    about: host,
    title: `Take ${host} out of the external load balancer`,
    why: `Kubespray does not manage the balancer at ${listed(draft.cluster.settings.balancer.names)}.`,
    expected: `The balancer sends ${host} no connections, and the API answers through it.`,
    onFailure: `Do not remove ${host} until it does.`,
    backout: undoByHand('Put the backend back.'),
    estimatedMinutes: 5,
  });
}

/** Workers that are not control planes and are up, as a limit; undefined if there are none. */
export function plainWorkersLimit(draft: Drafting): string[] | undefined {
  const { cluster } = draft;
  const groups = (['kube_node', 'calico_rr'] as const)
    .map((group) => writtenGroup(cluster.inventory, group))
    .filter((group) => cluster.inventory.members.get(group)?.length);
  const plain = [...cluster.roles.worker, ...cluster.roles['calico-rr']].filter(
    (host) => !cluster.roles['control-plane'].includes(host),
  );
  const down = plain.filter((host) => draft.down.has(host) || draft.partial.has(host));
  if (down.length === plain.length) return undefined;
  const excluded = [writtenGroup(cluster.inventory, 'kube_control_plane'), ...down];
  return [...groups, ...excluded.map((name) => `!${name}`)];
}

/** A sed script that swaps one API endpoint for another, as a word of shell text. */
function swapScript(draft: Drafting, old: Machine, successor: Machine): Shell | undefined {
  const { apiPort } = draft.cluster.settings;
  if (old.bindAddress === null || successor.bindAddress === null) return undefined;
  const from = sedLiteral(endpoint(old.bindAddress, apiPort));
  // The character before the address keeps 10.0.0.1 from matching inside 110.0.0.1.
  return sh`${`s|\\([^0-9]\\)${from}|\\1${endpoint(successor.bindAddress, apiPort)}|`}`;
}

export function repointConfigMap(
  draft: Drafting,
  name: ConfigMapName,
  old: Machine,
  why: string,
): void {
  const { cluster, kubectlHost } = draft;

  const text = {
    task: 'repoint',
    about: `${name}:${old.host}`,
    title: `Point ${name} at ${kubectlHost} instead of ${old.host}`,
    where: onHosts(kubectlHost),
    why,
    expected: `"configmap/${name} replaced". If it did not name ${old.host}, nothing changes.`,
    onFailure: `Run it again, or make the same change with \`kubectl -n ${namespaceOf(name)} edit configmap ${name}\`.`,
    backout: nothingToUndo(`None needed: ${kubectlHost} serves the same API.`),
    estimatedMinutes: 1,
  };
  const rewrite = (script: Shell): Shell => rewriteConfigMap(cluster, kubectlHost, name, script);

  const swap = swapScript(draft, old, cluster.machine(kubectlHost));
  if (swap) return draft.command(text, rewrite(swap));

  // The inventory does not give the addresses, so this host's own API server is asked for its one.
  const manifest = `${cluster.settings.manifestDir}/kube-apiserver.yaml`;
  const key = name === 'kubeadm-config' ? 'controlPlaneEndpoint: ' : 'server: https://';
  const script = new Shell(`"s|${key}.*|${key}$own_address:${cluster.settings.apiPort}|"`);
  draft.command(
    { ...text, expected: `"configmap/${name} replaced".` },
    allOf([
      sh`own_address="$(sed -n 's|.*--advertise-address=||p' ${manifest})"`,
      sh`test -n "$own_address"`,
      rewrite(script),
    ]),
  );
}

/** With neither a local proxy nor a balancer, each worker dials one control plane directly. */
function repointWorkers(draft: Drafting, old: Machine): void {
  const { cluster, kubectlHost } = draft;
  const { hasKubeProxy, kubeConfigDir } = cluster.settings;
  if (hasKubeProxy) {
    repointConfigMap(
      draft,
      'kube-proxy',
      old,
      'kube-proxy on every node dials the server named here.',
    );
    draft.command(
      {
        task: 'restart-kube-proxy',
        about: old.host,
        title: 'Restart kube-proxy',
        where: onHosts(kubectlHost),
        why: 'It reads its ConfigMap only when it starts.',
        expected: '"daemonset.apps/kube-proxy restarted".',
        onFailure: 'Run it again.',
        estimatedMinutes: 3,
      },
      restartKubeProxy(cluster, kubectlHost),
    );
  }

  const limit = plainWorkersLimit(draft);
  if (!limit) return;
  const text = {
    task: 'repoint',
    about: `kubelet:${old.host}`,
    title: `Point each worker’s kubelet.conf at ${kubectlHost} instead of ${old.host}`,
    why: 'This cluster has no local API proxy and no load balancer, so each kubelet dials one control plane. No playbook changes that address. Running pods are not restarted.',
    expected: 'Every worker reports success, and all Nodes stay Ready.',
    onFailure: `Do not remove ${old.host} until every worker is done.`,
    backout: nothingToUndo(`None needed: ${kubectlHost} serves the same API.`),
    estimatedMinutes: 3,
  };
  const swap = swapScript(draft, old, cluster.machine(kubectlHost));
  if (!swap) return draft.manual(text);
  const edit = sh`sed -i ${swap} ${`${kubeConfigDir}/kubelet.conf`}`;
  const script = allOf([edit, sh`systemctl restart kubelet`], 'one-line');
  draft.command(
    { ...text, where: CONTROLLER },
    onEachHost(cluster, draft.inventoryPath, limit, script),
  );
}

function repointKubeconfigs(draft: Drafting, old: Machine): void {
  const { kubeConfigDir, apiPort } = draft.cluster.settings;
  const hosts = draft.upHosts(draft.controlPlanes).filter((host) => host !== old.host);
  const script = `s#server: https://.*#server: https://127.0.0.1:${apiPort}#`;
  draft.command(
    {
      task: 'repoint',
      about: `admin.conf:${old.host}`,
      title: `Point admin.conf on ${listed(hosts)} at the host’s own API server`,
      where: onHosts(...hosts),
      why: `On ${draft.cluster.release.tag} a control plane’s admin.conf names the one that it joined through. Without ${old.host}, every kubectl task of Kubespray’s would fail.`,
      expected: 'No output.',
      onFailure: `Do not remove ${old.host} until every one is done.`,
      backout: nothingToUndo('None needed: this is the value that earlier releases set.'),
      estimatedMinutes: 1,
    },
    sh`sed -i ${script} ${`${kubeConfigDir}/admin.conf`}`,
  );
}

/** Takes a leaving control plane's address out of the places that no playbook updates. */
export function repointJoinEndpoints(draft: Drafting, host: string): void {
  const { cluster, kubectlHost } = draft;
  if (cluster.settings.balancer || !draft.joinEndpoints.has(host) || kubectlHost === host) return;
  const former = draft.state.former.find((one) => one.host === host);
  const old = former ? formerMachine(former) : cluster.machine(host);
  if (kubeconfigsNameTheFirst(cluster)) repointKubeconfigs(draft, old);
  repointConfigMap(
    draft,
    'cluster-info',
    old,
    'Every joining host dials the server named in this ConfigMap. No playbook updates it.',
  );
  repointConfigMap(
    draft,
    'kubeadm-config',
    old,
    'A joining control plane dials the controlPlaneEndpoint named here. Kubespray’s guide leaves this edit out.',
  );
  if (!cluster.settings.localProxy) repointWorkers(draft, old);
  draft.joinEndpoints.delete(host);
  draft.joinEndpoints.add(kubectlHost);
}
