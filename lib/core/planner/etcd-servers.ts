import { ETCD_PORTS, httpsUrl } from '../cluster/address';
import type { Machine } from '../model/cluster';
import { allOf, sh, type Shell } from '../render/shell';
import { checkEtcdServers } from './checks/control-plane';
import { reconcile } from './cluster-run';
import { onHosts, type Drafting } from './drafting';
import { coreGroups, gatherFacts, minutesFor, runPlaybook } from './playbook-runs';
import { installed, restartKubeProxy, rewriteConfigMap } from './tools';

const identity = (machine: Machine): string => machine.address ?? machine.host;

function kubeadmPhase(draft: Drafting, host: string, phase: string[]): Shell {
  const config = `--config=${draft.cluster.settings.kubeConfigDir}/kubeadm-config.yaml`;
  return sh`${installed(draft.cluster, host, 'kubeadm')} init phase ${phase} ${config}`;
}

function rewriteManifest(draft: Drafting, host: string, manifest: string): Shell {
  const addresses = draft.members.flatMap(({ address }) => address ?? []);
  // Without every address, let kubeadm write the manifest from the file that cluster.yml renewed.
  if (addresses.length < draft.members.length) {
    return kubeadmPhase(draft, host, ['control-plane', 'apiserver']);
  }
  const urls = (port: number): string[] => addresses.map((address) => httpsUrl(address, port));
  const flags = [`--etcd-servers=${urls(ETCD_PORTS.main.client).join(',')}`];
  if (draft.cluster.settings.eventsCluster) {
    flags.push(`--etcd-servers-overrides=/events#${urls(ETCD_PORTS.events.client).join(';')}`);
  }
  const scripts = flags.flatMap((flag) => ['-e', `s|${flag.split('=')[0]}=.*|${flag}|`]);
  return sh`sed -i ${scripts} ${manifest}`;
}

export function editEtcdServers(draft: Drafting, hosts: readonly string[]): void {
  const manifest = `${draft.cluster.settings.manifestDir}/kube-apiserver.yaml`;
  // A copy inside the manifests folder would be started as a second API server.
  const backup = '/root/kube-apiserver.yaml.before';
  for (const host of hosts) {
    draft.command(
      {
        id: `etcd-servers:${host}`,
        title: `Update --etcd-servers on ${host}`,
        where: onHosts(host),
        why: 'cluster.yml leaves an existing API server manifest alone. The kubelet restarts the API server when the file changes, so do one control plane at a time.',
        expected: 'No error. The API server is back within about a minute.',
        onFailure: 'Put the copy back before touching the next control plane.',
        backout: `On ${host}, run \`${sh`cp ${backup} ${manifest}`.text}\`.`,
        estimatedMinutes: 2,
      },
      allOf([
        sh`cp --backup=numbered ${manifest} ${backup}`,
        rewriteManifest(draft, host, manifest),
      ]),
    );
    checkEtcdServers(draft, [host]);
  }
}

function refreshByHand(draft: Drafting): void {
  editEtcdServers(draft, draft.upHosts(draft.controlPlanes));
  const { kubectlHost } = draft;
  draft.command(
    {
      id: 'upload-config',
      title: 'Upload the new etcd endpoints to the kubeadm-config ConfigMap',
      where: onHosts(kubectlHost),
      why: 'A control plane that joins later takes its etcd list from this ConfigMap. cluster.yml renewed the file on this host but does not upload it.',
      expected: 'A line saying that the configuration is stored in ConfigMap "kubeadm-config".',
      onFailure: 'Wait until the API answers and run it again.',
      backout: 'None needed: only a later join or upgrade reads it.',
      estimatedMinutes: 1,
    },
    kubeadmPhase(draft, kubectlHost, ['upload-config', 'kubeadm']),
  );
  draft.joinEndpoints.add(kubectlHost);
}

/** The upgrade resets kube-proxy's server; Kubespray mends that only in its play for workers. */
function restoreKubeProxy(draft: Drafting): void {
  const { cluster, kubectlHost } = draft;
  const { localProxy, balancer, hasKubeProxy, apiPort } = cluster.settings;
  if (!localProxy || balancer || !hasKubeProxy) return;

  const script = `s|server: https://.*|server: https://127.0.0.1:${apiPort}|`;
  draft.command(
    {
      id: 'kube-proxy',
      title: 'Point kube-proxy at the local API proxy again',
      where: onHosts(kubectlHost),
      why: 'kubeadm rewrites the kube-proxy ConfigMap to name one control plane. Kubespray puts it back in its play for workers, which the limit left out. The pods read it only when they start.',
      expected: '"configmap/kube-proxy replaced", then "daemonset.apps/kube-proxy restarted".',
      onFailure: 'Run it again. A full cluster.yml makes the same change.',
      backout: 'None needed: this is the value that Kubespray sets.',
      estimatedMinutes: 1,
    },
    allOf([
      rewriteConfigMap(cluster, kubectlHost, 'kube-proxy', sh`${script}`),
      restartKubeProxy(cluster, kubectlHost),
    ]),
  );
}

function refreshWithUpgrade(draft: Drafting): void {
  gatherFacts(draft);
  runPlaybook(
    draft,
    {
      id: 'refresh',
      title: 'Update --etcd-servers and kubeadm-config with upgrade-cluster.yml',
      why: `cluster.yml leaves existing API server manifests and the kubeadm-config ConfigMap alone; this playbook rewrites both. It drains and restarts one control plane at a time. It upgrades nothing as long as the cluster runs ${draft.cluster.settings.kubeVersion}, which the pre-checks proved.`,
      expected: 'The recap shows failed=0 and unreachable=0 for every host in the limit.',
      onFailure:
        'Fix the task that failed and run it again. If a drain stalled, that control plane may still be cordoned.',
      backout: 'None: the old list of members is no longer right.',
      estimatedMinutes: minutesFor(draft.controlPlanes.length, 10, 5),
    },
    { playbooks: ['upgrade'], only: coreGroups(draft) },
  );
  restoreKubeProxy(draft);
  // Some releases upload from the first Node that kubectl lists, whatever the inventory's order.
  const byName = draft.controlPlanes.map(({ nodeName }) => nodeName).sort()[0];
  const listedFirst = draft.controlPlanes.find(({ nodeName }) => nodeName === byName);
  const usesListed = draft.cluster.release.behaviour.firstControlPlane === 'first-listed-node';
  const uploader = usesListed ? listedFirst?.host : draft.cluster.roles['control-plane'][0];
  if (uploader !== undefined) draft.joinEndpoints.add(uploader);
}

function whyNotUpgrade({ cluster, controlPlanes }: Drafting): string | undefined {
  if (!cluster.release.behaviour.upgradeRefreshesEtcdServers) {
    return `upgrade-cluster.yml on ${cluster.release.tag} does not rewrite it`;
  }
  if (!cluster.settings.kubeVersionPinned || cluster.settings.kubeVersion === undefined) {
    return 'kube_version is not pinned, so upgrade-cluster.yml could upgrade the control planes';
  }
  const runsPods = controlPlanes.some(({ host }) => cluster.rolesOf(host).includes('worker'));
  return runsPods
    ? 'upgrade-cluster.yml would drain control planes that also run workloads'
    : undefined;
}

/** Tells every API server, and the ConfigMap that later ones start from, who the members are. */
export function refreshEtcdServers(draft: Drafting): void {
  if (draft.cluster.settings.etcdDeployment === 'kubeadm' || draft.members.length === 0) return;
  const known = new Set(draft.knownToApiServers.map(identity));
  const isCurrent =
    known.size === draft.members.length && draft.members.every((one) => known.has(identity(one)));
  if (isCurrent) return;

  reconcile(draft);
  const obstacle = whyNotUpgrade(draft);
  if (obstacle) {
    draft.decide(`--etcd-servers is edited on one control plane at a time, because ${obstacle}.`);
    refreshByHand(draft);
  } else {
    refreshWithUpgrade(draft);
  }
  draft.knownToApiServers = draft.members;
}

/** Refreshes early where the removal would leave the API servers knowing one member, or none. */
export function refreshBeforeRemoval(draft: Drafting, leavingHost: string): void {
  const known = new Set(draft.knownToApiServers.map(identity));
  const staying = draft.members.filter(({ host }) => host !== leavingHost);
  const stayingAndKnown = staying.filter((member) => known.has(identity(member)));
  if (stayingAndKnown.length >= Math.min(2, staying.length)) return;
  draft.decide(
    `The API servers learn the new members before ${leavingHost} leaves, because they would otherwise be left with ${stayingAndKnown.length === 0 ? 'none' : 'only one'}.`,
  );
  refreshEtcdServers(draft);
  if (whyNotUpgrade(draft) === undefined)
    checkEtcdServers(draft, draft.upHosts(draft.controlPlanes));
}
