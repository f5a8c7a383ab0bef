// Where a node fetches its programs and images from.
import type { RunView, Value } from '../../model';
import { booleanVar, stringVar, valueVar } from './typed';

const PUBLIC_SERVER =
  /(^|\.)(github\.com|githubusercontent\.com|k8s\.io|googleapis\.com|helm\.sh|gcr\.io|docker\.io|quay\.io|ghcr\.io)(:443)?$/;
export const isPublicServer = (server: string): boolean => PUBLIC_SERVER.test(server);

const RUNTIME_FILES = new Map([
  ['containerd', ['containerd', 'runc', 'nerdctl']],
  ['crio', ['crio']],
  ['docker', ['cri_dockerd']],
]);
const PLUGIN_IMAGES = new Map([
  ['calico', 'calico_node'],
  ['cilium', 'cilium'],
  ['flannel', 'flannel'],
  ['kube-ovn', 'kube_ovn_container'],
  ['kube-router', 'kube_router'],
]);

export interface Download {
  variable: string;
  /** Host and port, without credentials. */
  server: string;
  /** The mirrors that it comes from. Empty if it comes from the internet. */
  mirrors: string[];
}

interface Origin {
  scheme: string;
  server: string;
}

function originOf(text: string, isWhole = true): Origin | undefined {
  const match = /^(?:(https?):\/\/)?(?:.*@)?([\w.-]+|\[[\da-f:]+\])(:\d+)?(\/|$)/i.exec(text);
  if (!match || (!isWhole && !match[4])) return undefined;
  return { scheme: match[1] ?? 'https', server: `${match[2]}${match[3] ?? ''}`.toLowerCase() };
}

/** A URL's server is known even where its end depends on the host's facts. */
function originOfVariable(view: RunView, host: string, name: string): Origin | undefined {
  const whole = stringVar(view, host, name);
  if (whole !== undefined) return originOf(whole);
  const resolution = view.resolve(host, name);
  return resolution.state === 'unknown' ? originOf(resolution.prefix ?? '', false) : undefined;
}

/** The inventory names a mirror for the offline set-up, or has moved both files and images. */
export function isAirGapped(view: RunView, host: string): boolean {
  const isSet = (name: string): boolean =>
    view.assignments(host, name).length > 0 && !!(stringVar(view, host, name) ?? true);
  const isMirrored = (name: string): boolean => !!downloadOf(view, host, name)?.mirrors.length;
  return (
    isSet('files_repo') ||
    isSet('registry_host') ||
    (isMirrored('kubelet_download_url') && isMirrored('kube_image_repo'))
  );
}

function neededVariables(view: RunView, host: string): string[] {
  const text = (name: string): string => stringVar(view, host, name) ?? '';
  const flag = (name: string): boolean => booleanVar(view, host, name) === true;
  const isIn = (group: string): boolean => view.groupNames(host).includes(group);
  const files: string[] = [];
  const images: string[] = [];
  if (isIn('etcd')) (text('etcd_deployment_type') === 'host' ? files : images).push('etcd');
  if (isIn('k8s_cluster')) {
    const plugin = text('kube_network_plugin');
    const pluginImage = PLUGIN_IMAGES.get(plugin);
    files.push(
      'kubelet',
      'kubeadm',
      'cni',
      'crictl',
      ...(RUNTIME_FILES.get(text('container_manager')) ?? []),
    );
    images.push('kube', 'pod_infra');
    if (plugin === 'calico') files.push('calicoctl');
    if (pluginImage) images.push(pluginImage);
    if (flag('enable_nodelocaldns')) images.push('nodelocaldns');
    if (isIn('kube_control_plane')) {
      files.push('kubectl');
      if (flag('kube_vip_enabled')) images.push('kube_vip');
    } else if (flag('loadbalancer_apiserver_localhost')) {
      images.push(text('loadbalancer_apiserver_type'));
    }
  }
  return [
    ...files.map((name) => `${name}_download_url`),
    ...images.map((name) => `${name}_image_repo`),
  ];
}

function entries(value: Value | undefined): Value[] {
  return Array.isArray(value) ? value : [];
}

function field(entry: Value, name: string): Value | undefined {
  return entry instanceof Map ? entry.get(name) : undefined;
}

/** The mirrors that the container runtime itself puts in a registry's place. */
function runtimeMirrors(view: RunView, host: string, registry: string): Origin[] {
  const list = (name: string): Value[] => entries(valueVar(view, host, name));
  const configured = (name: string, key: string): (Value | undefined)[] =>
    list(name)
      .filter((entry) => [registry, '_default'].includes(String(field(entry, 'prefix'))))
      .flatMap((entry) => entries(field(entry, 'mirrors')).map((mirror) => field(mirror, key)));
  const runtime = stringVar(view, host, 'container_manager');
  const forDocker = registry === 'docker.io' ? list('docker_registry_mirrors') : [];
  const forOthers =
    runtime === 'crio'
      ? configured('crio_registries', 'location')
      : configured('containerd_registries_mirrors', 'host');
  return (runtime === 'docker' ? forDocker : forOthers).flatMap(
    (url) => (typeof url === 'string' && originOf(url)) || [],
  );
}

function downloadOf(view: RunView, host: string, variable: string): Download | undefined {
  const origin = originOfVariable(view, host, variable);
  if (!origin) return undefined;
  const isImage = variable.endsWith('_image_repo');
  const substitutes = isImage ? runtimeMirrors(view, host, origin.server) : [];
  const mirrors = (substitutes.length > 0 ? substitutes : [origin])
    .filter(({ server }) => !isPublicServer(server))
    .map(({ scheme, server }) => `${scheme}://${server}/${isImage ? 'v2/' : ''}`);
  return { variable, server: origin.server, mirrors };
}

/** Leaves out the downloads whose server cannot be evaluated. */
export function downloadsOf(view: RunView, host: string): Download[] {
  return neededVariables(view, host).flatMap((variable) => downloadOf(view, host, variable) ?? []);
}
