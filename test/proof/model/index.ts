import { BALANCER, Cluster, LOCAL_PROXY, need, Stop } from './cluster';
import { runCommand } from './commands';
import { differences } from './end-state';
import { hasQuorum } from './etcd';
import { runPlaybooks } from './playbooks';

function editInventory(cluster, { groups, patch }) {
  const before = cluster.listed();
  const { kube_control_plane = [], etcd = [], kube_node = [] } = groups;
  cluster.groups = { kube_control_plane, etcd, kube_node };
  for (const [, host, address] of patch.matchAll(/^\+(\S+) .*\bip=(\S+)/gm)) {
    cluster.addresses.set(host, address);
  }
  // A name that comes back stands for a freshly installed machine.
  for (const host of cluster.listed().filter((one) => !before.includes(one))) {
    cluster.down.delete(host);
    cluster.facts.delete(host);
    cluster.wipe(host);
  }
}

function actByHand(cluster, { title }) {
  const addresses = (text) => text.match(/cp\d+/g).map((host) => cluster.addresses.get(host));
  if (/^Add .* to the external load balancer/.test(title)) {
    for (const address of addresses(title)) cluster.balancer.add(address);
  }
  if (/^Take .* out of the external load balancer/.test(title)) {
    for (const address of addresses(title)) cluster.balancer.delete(address);
  }
}

const STEPS = {
  inventory: editInventory,
  playbook: (cluster, { argv }) => runPlaybooks(cluster, argv),
  command: runCommand,
  manual: actByHand,
  check: () => {},
};

function cutOffWorkers(cluster) {
  const workers = [...cluster.upstreams].filter(([host]) => !cluster.down.has(host));
  const cutOff = workers.filter(([, upstreams]) => !upstreams.some((one) => cluster.answers(one)));
  return cutOff.map(([host]) => host);
}

function isProxyCutOff(cluster) {
  const { endpoint } = cluster.configMaps['kube-proxy'];
  return endpoint !== LOCAL_PROXY && !cluster.answers(endpoint);
}

/**
 * Replays a plan's steps on the cluster that `layout` describes.
 * `harms` must block the plan; `risks` are the rules that must at least ask for an acknowledgement.
 */
export function replay(steps, layout, wanted) {
  const cluster = new Cluster(layout);
  const alreadyCutOff = cutOffWorkers(cluster);
  const wasProxyCutOff = isProxyCutOff(cluster);
  let at = 'the start';
  try {
    need(hasQuorum(cluster), 'quorum is lost');
    for (const step of steps.filter(({ optional }) => !optional)) {
      at = step.id;
      STEPS[step.kind](cluster, step);
      need(hasQuorum(cluster), 'quorum is lost');
      need(
        cutOffWorkers(cluster).every((host) => alreadyCutOff.includes(host)),
        'a worker reaches no API server',
      );
      need(wasProxyCutOff || !isProxyCutOff(cluster), 'kube-proxy reaches no API server');
      const known = [LOCAL_PROXY, BALANCER, ...cluster.addresses.values()];
      for (const [name, { endpoint }] of Object.entries(cluster.configMaps)) {
        need(known.includes(endpoint), `${name} names no machine`);
      }
    }
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return { harms: [`${error.message}, at ${at}`], risks: [] };
  }
  const harms = differences(cluster, wanted);
  return { harms, risks: [...cluster.risks] };
}
