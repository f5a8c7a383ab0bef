import { ETCD_PORTS, httpsUrl, installed } from '../../inventory';
import type { Machine } from '../../model';
import { allOf, sh, type Shell } from '../../shell';
import { checkEtcdServers } from '../checks/control-plane';
import { nothingToUndo, undoWith } from './backout';
import { reconcile } from './cluster-run';
import { onHosts, type Drafting } from './drafting';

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
        task: 'etcd-servers',
        about: host,
        title: `Update --etcd-servers on ${host}`,
        where: onHosts(host),
        why: 'cluster.yml leaves an existing API server manifest alone. The kubelet restarts the API server when the file changes, so do one control plane at a time.',
        expected: 'No error. The API server is back within about a minute.',
        onFailure: 'Put the copy back before touching the next control plane.',
        backout: undoWith(sh`cp ${backup} ${manifest}`, host),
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

function uploadConfig(draft: Drafting): void {
  const { kubectlHost } = draft;
  draft.command(
    {
      task: 'upload-config',
      title: 'Upload the new hosts to the kubeadm-config ConfigMap',
      where: onHosts(kubectlHost),
      why: 'A control plane that joins later takes its etcd list and its certificate’s names from this ConfigMap. cluster.yml renewed the file on this host but does not upload it.',
      expected: 'A line saying that the configuration is stored in ConfigMap "kubeadm-config".',
      onFailure: 'Wait until the API answers and run it again.',
      backout: nothingToUndo('None needed: only a later join or upgrade reads it.'),
      estimatedMinutes: 1,
    },
    kubeadmPhase(draft, kubectlHost, ['upload-config', 'kubeadm']),
  );
  draft.joinEndpoints.add(kubectlHost);
}

/** The ConfigMap also lists the control planes, as names for the next one's certificate. */
function refreshKubeadmConfig(draft: Drafting): void {
  const former = draft.state.former.map(({ host }) => host);
  const before = [...draft.initial.roles['control-plane'], ...former];
  if (before.some((host) => !draft.cluster.roles['control-plane'].includes(host)))
    uploadConfig(draft);
}

/** Tells every API server, and the ConfigMap that later ones start from, who the members are. */
export function refreshEtcdServers(draft: Drafting): void {
  if (draft.members.length === 0) return;
  const known = new Set(draft.knownToApiServers.map(identity));
  const isCurrent =
    known.size === draft.members.length && draft.members.every((one) => known.has(identity(one)));
  const isKubeadm = draft.cluster.settings.etcdDeployment === 'kubeadm';
  if ((isCurrent && !draft.apiServersNameALeaver) || isKubeadm) return refreshKubeadmConfig(draft);

  reconcile(draft);
  editEtcdServers(draft, draft.upHosts(draft.controlPlanes));
  uploadConfig(draft);
  draft.knownToApiServers = draft.members;
  draft.apiServersNameALeaver = false;
}

/** Refreshes early where the removal would leave the API servers knowing one member, or none. */
export function refreshBeforeRemoval(draft: Drafting, leavingHost: string): void {
  if (draft.cluster.settings.etcdDeployment === 'kubeadm') return;
  const known = new Set(draft.knownToApiServers.map(identity));
  const staying = draft.members.filter(({ host }) => host !== leavingHost);
  const stayingAndKnown = staying.filter((member) => known.has(identity(member)));
  if (stayingAndKnown.length >= Math.min(2, staying.length)) return;
  draft.decide(
    `The API servers learn the new members before ${leavingHost} leaves, because they would otherwise be left with ${stayingAndKnown.length === 0 ? 'none' : 'only one'}.`,
  );
  refreshEtcdServers(draft);
}
