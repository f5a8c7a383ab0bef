import { nodeNameOf } from '../../cluster/machine';
import { except, union } from '../../inventory/collections';
import { hasCoreRole } from '../../model/intent';
import { sh } from '../../render/shell';
import { agree, listed } from '../../text/words';
import { onHosts, type Drafting } from '../drafting';
import { kubectl } from '../tools';

// Past this many, the whole list is shorter to ask for than the names.
const MOST_NAMED_NODES = 25;

interface Wanted {
  ready?: readonly string[];
  absent?: readonly string[];
}

/** Call it while the hosts are in the inventory, which gives their Node names. */
export function checkNodes(draft: Drafting, { ready = [], absent = [] }: Wanted): void {
  const hosts = [...ready, ...absent];
  if (hosts.length === 0) return;
  const { cluster, kubectlHost } = draft;
  const nodeNames = (names: readonly string[]): string[] =>
    names.map((host) => nodeNameOf(cluster.view, host));
  const isGone = ready.length === 0;
  const names = listed(nodeNames(hosts));
  // Only the full list can prove an absence.
  const selection =
    isGone || hosts.length > MOST_NAMED_NODES
      ? ['nodes']
      : nodeNames(hosts).map((name) => `node/${name}`);

  const text = isGone
    ? {
        title: `Check that ${listed(hosts)} ${agree(hosts, 'is no longer a Node', 'are no longer Nodes')}`,
        why: 'Kubespray skips the deletion, silently, when it finds no Node of that name.',
        expected: `The list of Nodes does not hold ${names}.`,
        onFailure:
          'Delete the Node with kubectl delete node. If it comes back, its kubelet still runs.',
      }
    : {
        title: `Check that ${listed(hosts)} ${agree(hosts, 'is', 'are')} Ready`,
        why: 'A green recap does not prove that the kubelet and the network plugin work.',
        expected: `${names}: status Ready, and the same version as the other Nodes. Allow five minutes.`,
        onFailure:
          'Read kubectl describe node, and journalctl -u kubelet on the host. Remove nothing yet.',
      };
  draft.check(
    { ...text, id: `${isGone ? 'gone' : 'ready'}:${hosts[0]}`, where: onHosts(kubectlHost) },
    sh`${kubectl(cluster, kubectlHost)} get ${selection} -o wide`,
    { type: 'nodes', ready: nodeNames(ready), absent: nodeNames(absent) },
  );
}

/**
 * The Nodes that must take pods: newcomers, control planes unless they were seen cordoned, and
 * workers that were seen schedulable. Of other workers, nothing is known either way.
 */
function schedulableHosts(draft: Drafting, hosts: readonly string[]): string[] {
  const { cluster, intent, cordons, leaving } = draft;
  const arriving = new Set(intent.arrivals.map(({ host }) => host));
  const changesCore = [...intent.arrivals, ...intent.departures].some(hasCoreRole);
  const presumed = new Set(changesCore ? cluster.roles['control-plane'] : []);
  const wasSchedulable = (host: string): boolean =>
    cordons.has(host) ? !cordons.get(host) : presumed.has(host);
  return hosts.filter((host) => !leaving.has(host) && (arriving.has(host) || wasSchedulable(host)));
}

/** Every Node that should be up is, and none that left is back. */
export function checkAllNodes(draft: Drafting): void {
  const { cluster, initial, kubectlHost, intent } = draft;
  const { roles } = cluster;
  const nodes = union([roles['control-plane'], roles.worker, roles['calico-rr']]);
  const up = nodes.filter((host) => !draft.down.has(host));
  const ready = up.map((host) => nodeNameOf(cluster.view, host));
  const schedulable = schedulableHosts(draft, up).map((host) => nodeNameOf(cluster.view, host));
  const isBefore = draft.phase === 'pre-check';
  const absent = isBefore
    ? except(
        intent.arrivals.map(({ host }) => host),
        nodes,
      )
    : except(
        intent.departures.map(({ host }) => nodeNameOf(initial.view, host)),
        ready,
      );

  const butDown = draft.down.size > 0 ? ` (not ${listed([...draft.down])})` : '';
  const without = absent.length > 0 ? `; none is named ${listed(absent)}` : '';
  const uncordoned =
    schedulable.length > 0 ? ` No SchedulingDisabled on ${listed(schedulable)}.` : '';
  draft.check(
    {
      id: `nodes:${draft.phase}`,
      title: `Check that the Nodes match the inventory${isBefore ? '' : ' after the change'}`,
      where: onHosts(kubectlHost),
      why: isBefore
        ? 'One dead host aborts every playbook. If a leaving Node goes by another name, Kubespray skips its drain and still wipes the machine.'
        : 'The change must leave every other Node as it found it.',
      expected: `${ready.length} Ready, under the inventory’s names${butDown}${without}.${uncordoned}`,
      onFailure: isBefore
        ? 'Stop. Repair the Node, or mark its host unreachable in the change and plan again. If one is cordoned on purpose, plan again with this output as evidence.'
        : 'Keep the change open, and read kubectl describe node for each one that differs.',
    },
    sh`${kubectl(cluster, kubectlHost)} get nodes -o wide`,
    { type: 'nodes', ready, absent, schedulable },
  );
}
