import { nodeNameOf, union } from '../../inventory';
import { except, agree, hostsWhose, listed, stateOf } from '../../model';
import { sh } from '../../shell';
import { onHosts, type Drafting } from '../shared/drafting';
import { kubectl } from '../shared/tools';

// Past this many, the whole list is shorter to ask for than the names.
const MOST_NAMED_NODES = 25;

interface Wanted {
  ready?: readonly string[];
  absent?: readonly string[];
  mayBeCordoned?: readonly string[];
}

/** Call it while the hosts are in the inventory, which gives their Node names. */
export function checkNodes(
  draft: Drafting,
  { ready = [], absent = [], mayBeCordoned: cordoned = [] }: Wanted,
): void {
  const hosts = [...ready, ...absent];
  if (hosts.length === 0) return;
  const { cluster, kubectlHost } = draft;
  const nodeNames = (names: readonly string[]): string[] =>
    names.map((host) => nodeNameOf(cluster.view, host));
  const isGone = ready.length === 0;
  // Only a run that installs sets the version.
  const version = hosts.every((host) => draft.busy.has(host))
    ? undefined
    : cluster.settings.kubeVersion;
  const names = listed(nodeNames(hosts));
  // Any other cluster's list would lack them too.
  const witness = nodeNames([kubectlHost]);
  // Only the full list can prove an absence.
  const selection =
    isGone || hosts.length > MOST_NAMED_NODES
      ? ['nodes']
      : nodeNames(hosts).map((name) => `node/${name}`);

  const text = isGone
    ? {
        title: `Check that ${listed(hosts)} ${agree(hosts, 'is no longer a Node', 'are no longer Nodes')}`,
        why: 'Kubespray skips the deletion, silently, when it finds no Node of that name.',
        expected: `The list of Nodes holds ${listed(witness)}, and not ${names}.`,
        onFailure:
          'Delete the Node with kubectl delete node. If it comes back, its kubelet still runs.',
      }
    : {
        title: `Check that ${listed(hosts)} ${agree(hosts, 'is', 'are')} Ready`,
        why: 'A green recap does not prove that the kubelet and the network plugin work.',
        expected: `${names}: status Ready${version ? `, at v${version}` : ''}, and ${cordoned.length > 0 ? `none but ${listed(nodeNames(cordoned))}` : 'not'} SchedulingDisabled. Allow five minutes.`,
        onFailure:
          'Read kubectl describe node, and journalctl -u kubelet on the host. Remove nothing yet.',
      };
  draft.check(
    { ...text, task: isGone ? 'gone' : 'ready', about: hosts[0], where: onHosts(kubectlHost) },
    sh`${kubectl(cluster, kubectlHost)} get ${selection} -o wide`,
    isGone
      ? { type: 'nodes', ready: witness, mayBeCordoned: witness, absent: nodeNames(absent) }
      : {
          type: 'nodes',
          ready: nodeNames(ready),
          absent: nodeNames(absent),
          version,
          ...(cordoned.length > 0 && { mayBeCordoned: nodeNames(cordoned) }),
        },
  );
}

/** Nodes that were seen cordoned stay so. Before the change, so may those that it deals with. */
function mayBeCordoned(draft: Drafting, hosts: readonly string[]): string[] {
  const { intent, cordons, leaving, state, phase } = draft;
  const arriving = new Set(intent.arrivals.map(({ host }) => host));
  const stated = hostsWhose(state, ({ cordoned }) => cordoned);
  return hosts.filter((host) => {
    const isDealtWith = leaving.has(host) || stated.has(host);
    if (phase === 'pre-check') return isDealtWith || cordons.get(host);
    return cordons.get(host) && !isDealtWith && !arriving.has(host);
  });
}

/** Every Node that should be up is, none that left is back, and there is no other. */
export function checkAllNodes(draft: Drafting): void {
  const { cluster, initial, kubectlHost, intent, state } = draft;
  const { roles } = cluster;
  const nodes = union([roles['control-plane'], roles.worker, roles['calico-rr']]);
  const nameOf = (host: string): string => nodeNameOf(cluster.view, host);
  const isAiling = (host: string): boolean =>
    draft.down.has(host) ||
    (draft.partial.has(host) && (stateOf(state, host).node ?? 'up') !== 'up');
  const up = nodes.filter((host) => !isAiling(host));
  const ready = up.map(nameOf);
  const cordoned = mayBeCordoned(draft, up).map(nameOf);
  const isBefore = draft.phase === 'pre-check';
  const unjoined = [...draft.partial].filter((host) => stateOf(state, host).node === 'absent');
  const arriving = intent.arrivals.map(({ host }) => host);
  const absent = isBefore
    ? [...except(arriving, nodes), ...unjoined.map(nameOf)]
    : except(
        intent.departures.map(({ host }) => nodeNameOf(initial.view, host)),
        ready,
      );
  const others = except([...nodes.filter(isAiling).map(nameOf), ...draft.strangers], absent);

  const besides = others.length > 0 ? ` but ${listed(others)}` : '';
  const without = absent.length > 0 ? ` None is named ${listed(absent)}.` : '';
  const uncordoned = ` None${cordoned.length > 0 ? ` but ${listed(cordoned)}` : ''} is SchedulingDisabled.`;
  draft.check(
    {
      task: 'nodes',
      about: draft.phase,
      title: `Check that the Nodes match the inventory${isBefore ? '' : ' after the change'}`,
      where: onHosts(kubectlHost),
      why: isBefore
        ? 'One dead host aborts every playbook. If a leaving Node goes by another name, Kubespray skips its drain and still wipes the machine.'
        : 'The change must leave every other Node as it found it.',
      expected: `${ready.length} Ready, under the inventory’s names, and no other${besides}.${without}${uncordoned}`,
      onFailure: isBefore
        ? 'Stop. Repair the Node, or mark its host unreachable in the change and plan again. If one is cordoned or unlisted on purpose, plan again with this output as evidence.'
        : 'Keep the change open, and read kubectl describe node for each one that differs.',
    },
    sh`${kubectl(cluster, kubectlHost)} get nodes -o wide`,
    { type: 'nodes', ready, absent: [...absent], others: [...others], mayBeCordoned: cordoned },
  );
}
