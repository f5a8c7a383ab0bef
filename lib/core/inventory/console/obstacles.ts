// The settings under which a worker from the console would differ from one that Kubespray makes.
import type { Cluster, NodeVerb } from '../../model';
import { sameValue } from '../files/values';
import { isKubesprayVariable } from '../secrets/known-variables';
import { variablesSetIn } from '../variables/plain';
import { isSetByUser, valueVar } from '../variables/typed';
import { foldersOf, STEPS_OF } from './steps';
import { Worker } from './worker';

/** Each has Kubespray put something on a worker that no node step does. */
const UNSUPPORTED_FLAGS = [
  ...['kata_containers_enabled', 'gvisor_enabled', 'crun_enabled', 'youki_enabled'],
  ...['ntp_enabled', 'nvidia_accelerator_enabled', 'local_volume_provisioner_enabled'],
  ...['kubelet_systemd_hardening', 'ipv6_stack', 'enable_dual_stack_networks', 'peer_with_router'],
];
const UNSUPPORTED_TEXTS = ['http_proxy', 'https_proxy', 'calico_group_id'];
const PLUGINS_WITH_FILES = ['macvlan', 'kube-router', 'weave'];

function unsupportedForJoin(worker: Worker): string[] {
  const { settings, view } = worker.cluster;
  const unless = (name: string, ...usable: string[]): string[] => {
    const value = worker.text(name, usable[0]);
    return usable.includes(value) ? [] : [`${name}: ${value}`];
  };
  return [
    ...UNSUPPORTED_FLAGS.filter((name) => worker.flag(name)),
    ...UNSUPPORTED_TEXTS.filter(
      (name) => isSetByUser(view, worker.host, name) && worker.text(name),
    ),
    ...(worker.flag('ipv4_stack', true) ? [] : ['ipv4_stack: false']),
    ...(worker.flag('deploy_container_engine', true) ? [] : ['deploy_container_engine: false']),
    ...unless('cloud_provider', '', 'external'),
    ...(PLUGINS_WITH_FILES.includes(settings.networkPlugin)
      ? [`kube_network_plugin: ${settings.networkPlugin}`]
      : []),
    // The worker would need a certificate that only the first etcd host can sign.
    ...(settings.networkPlugin === 'calico' ? unless('calico_datastore', 'kdd') : []),
    ...(settings.hasCilium ? unless('cilium_identity_allocation_mode', 'crd') : []),
  ];
}

/** By name, the settings that node.sh cannot follow on this host. */
export function unsupportedSettings(cluster: Cluster, host: string, verb: NodeVerb): string[] {
  const worker = new Worker(cluster, host);
  const runtime = worker.text('container_manager', 'containerd');
  const named = [
    ...(runtime === 'containerd' ? [] : [`container_manager: ${runtime}`]),
    ...(verb === 'join' ? unsupportedForJoin(worker) : []),
  ];
  foldersOf(worker);
  STEPS_OF[verb](worker);
  const unusable = [...worker.unusable].filter((name) => !named.includes(name));
  return [...named, ...unusable.map((name) => `${name}, whose value is not known or not usable`)];
}

/** Kubespray reads these on a worker, and gives many of them no default. */
const SHAPES_A_WORKER = /^(kubelet|containerd|tls|eviction|loadbalancer)_|^enable_cdi$/;

/** These are set for each host by its own steps, or reach none of the files that are copied. */
const MAY_DIFFER =
  /^(ansible|etcd|download|local_release|sysctl|dashboard|ingress|metallb)_|_(download_url|checksums?)$|^((access_)?ip6?|node_(labels|taints)|kube_override_hostname|override_system_hostname|additional_sysctl|cluster_id|image_arch|host_architecture)$/;

/** The node itself checks that these are the copied worker's. */
const OWN_FACT = /ansible_(?!architecture|distribution|os_family)\w+, which/;

function differs({ view, machine }: Cluster, name: string, host: string, like: string): boolean {
  const [own, theirs] = [host, like].map((one) => valueVar(view, one, name));
  if (name === 'kubelet_bind_address' && own === machine(host).bindAddress)
    return theirs !== machine(like).bindAddress;
  if (own !== undefined || theirs !== undefined) return !sameValue(own, theirs);
  const [written, other] = [host, like].map((one) => view.assignments(one, name).at(-1)?.raw);
  const resolution = view.resolve(host, name);
  const isOfTheMachine = resolution.state === 'unknown' && OWN_FACT.test(resolution.reason);
  return isOfTheMachine || !sameValue(written, other);
}

/** The variables in which `host` is not like the worker that it would be copied from. */
export function differingSettings(cluster: Cluster, host: string, like: string): string[] {
  return [...variablesSetIn(cluster.inventory)].filter(
    (name) =>
      (isKubesprayVariable(name) || SHAPES_A_WORKER.test(name)) &&
      !MAY_DIFFER.test(name) &&
      differs(cluster, name, host, like),
  );
}
