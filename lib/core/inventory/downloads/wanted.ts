// Which of Kubespray's downloads a host takes, and the images that no download names.
import type { Value, ValueMap } from '../../model';
import { orUnknown, Unknown } from '../variables/jinja/operand';
import { fieldOf, itemsOf, type HostVariables } from './host-variables';

/** What the run does beside installing the host. */
export interface RunKind {
  /** With a control plane in the play, kubeadm's images go to every node of it. */
  hasControlPlane: boolean;
  /** The host downloads for all the others. */
  isDelegate: boolean;
}

export interface Wanted {
  name: string;
  kind: 'file' | 'image';
  /** In the form of an entry of `downloads`, untemplated. */
  definition: ValueMap;
}

/** The container engine's roles fetch these themselves, whatever their groups and `skip_downloads` say. */
const ENGINE_FILES = new Set([
  ...['containerd', 'runc', 'nerdctl', 'crictl', 'crio', 'skopeo', 'cri_dockerd', 'crun', 'youki'],
  ...['kata_containers', 'gvisor_runsc', 'gvisor_containerd_shim'],
]);
/** These roles do so too, on the hosts of the download's groups. */
const ADD_ON_FILES = new Set([
  'helm',
  'krew',
  'yq',
  'gateway_api_crds',
  'prometheus_operator_crds',
]);
/** It is downloaded to the control planes, and runs on every node. */
const DAEMON_SETS = new Set(['metallb_speaker']);

const KUBEADM_REPO = '{{ kubeadm_image_repo | default(kube_image_repo) }}';
const CONTROL_PLANE_PROGRAMS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];

function image(name: string, repo: string, tag: string): Wanted {
  return { name, kind: 'image', definition: new Map(Object.entries({ repo, tag })) };
}

function kubeadmImage(program: string): Wanted {
  const tag = "v{{ kube_version | string | regex_replace('^v', '') }}";
  return image(program, `${KUBEADM_REPO}/${program}`, tag);
}

/** Kubespray's table follows the version that each kubeadm has built in. */
const KUBEADM_PAUSE = image(
  'kubeadm’s pause',
  `${KUBEADM_REPO}/pause`,
  '{{ pod_infra_supported_versions[kube_major_version] if pod_infra_supported_versions is defined else pod_infra_image_tag }}',
);

const KUBEADM_ETCD = image(
  'kubeadm’s etcd',
  "{{ etcd_image_repo | regex_replace('/etcd$', '') }}/etcd",
  '{{ etcd_image_tag }}',
);

const skipsDownloads = (host: HostVariables): boolean =>
  host.holds('{{ skip_downloads | default(false) }}');

export function kubeadmImages(host: HostVariables, run: RunKind): Wanted[] {
  if (!host.isIn('k8s_cluster')) return [];
  const isControlPlane = host.isIn('kube_control_plane');
  const pullsAhead =
    run.hasControlPlane &&
    !skipsDownloads(host) &&
    host.holds('{{ download_container | d(true) and not skip_kubeadm_images | d(false) }}');
  const wanted: Wanted[] = [];
  if (pullsAhead || isControlPlane) {
    wanted.push(...CONTROL_PLANE_PROGRAMS.map(kubeadmImage));
    if (host.holds("{{ etcd_deployment_type | d('') == 'kubeadm' }}")) wanted.push(KUBEADM_ETCD);
  }
  if (pullsAhead || isControlPlane || host.holds('{{ kube_proxy_deployed | d(true) }}'))
    wanted.push(kubeadmImage('kube-proxy'));
  return isControlPlane ? [...wanted, KUBEADM_PAUSE] : wanted;
}

/** etcdctl comes out of the image under Docker, and else out of the archive, however etcd runs. */
function etcdctlSource(host: HostVariables, definition: ValueMap): Wanted[] {
  const isStaticPod = host.holds("{{ etcd_deployment_type | d('') == 'kubeadm' }}");
  if (!host.isIn(isStaticPod ? 'kube_control_plane' : 'etcd')) return [];
  if (host.holds("{{ container_manager | d('') == 'docker' }}"))
    return [{ name: 'etcd', kind: 'image', definition }];
  const withChecksum = new Map(definition);
  if (host.raw('etcd_binary_checksum') !== undefined)
    withChecksum.set('checksum', '{{ etcd_binary_checksum }}');
  return [{ name: 'etcd', kind: 'file', definition: withChecksum }];
}

/** What the host takes on account of one entry of `downloads`. */
export function wantedOf(
  host: HostVariables,
  run: RunKind,
  name: string,
  definition: ValueMap,
): Wanted[] {
  const groups = itemsOf(host.evaluate(definition.get('groups') ?? []));
  const isInGroups = groups.some((group) => host.isIn(String(group)));
  const isEngines =
    ENGINE_FILES.has(name) &&
    (isInGroups || host.isIn('k8s_cluster') || host.isIn('etcd')) &&
    host.holds("{{ deploy_container_engine | d('k8s_cluster' in group_names) }}");
  const runsHere = isInGroups || (DAEMON_SETS.has(name) && host.isIn('k8s_cluster'));
  const forEtcdctl = name === 'etcd' ? etcdctlSource(host, definition) : [];
  if (!runsHere && !isEngines && !run.isDelegate) return forEtcdctl;
  if (!host.holds(definition.get('enabled') ?? false)) return forEtcdctl;

  const isImage = host.holds(definition.get('container') ?? false);
  const isFetchedAhead =
    (isInGroups || run.isDelegate) &&
    !skipsDownloads(host) &&
    (!isImage || host.holds('{{ download_container | d(true) }}'));
  // The runtime pulls an image that was not fetched ahead when a pod needs it.
  const isFetchedLater = isImage ? runsHere : isEngines || (isInGroups && ADD_ON_FILES.has(name));
  if (!isFetchedAhead && !isFetchedLater) return forEtcdctl;
  return [{ name, kind: isImage ? 'image' : 'file', definition }, ...forEtcdctl];
}

/** The entries of `downloads`. They stay untemplated, so that only those that are used are evaluated. */
export function definitionsOf(host: HostVariables): Map<string, Value | Unknown> {
  const raw = host.raw('downloads') ?? null;
  const table = raw instanceof Map ? raw : host.evaluate(raw);
  if (!(table instanceof Map)) throw new Unknown('it is not a mapping');
  const entry = (name: string): Value | Unknown => {
    const definition = fieldOf(table, name) ?? null;
    return definition instanceof Map ? definition : orUnknown(() => host.evaluate(definition));
  };
  return new Map([...table.keys()].map((name) => [name, entry(name)]));
}
