// What remove-node.yml does, from the consoles.
import { listed, stateOf } from '../../model';
import { sh } from '../../shell';
import { deleteNodes, NO_UNDO } from '../remove/removal';
import { onHosts, type Drafting } from '../shared/drafting';
import { kubectl } from '../shared/tools';
import { bringBundle, journalNote, nodeScript } from './node-script';

function checkDetached(draft: Drafting, hosts: readonly string[]): void {
  const { cluster, kubectlHost } = draft;
  const names = hosts.map((host) => cluster.machine(host).nodeName);
  draft.check(
    {
      task: 'detached',
      about: hosts[0],
      title: `Check that no volume is attached to ${listed(hosts)}`,
      where: onHosts(kubectlHost),
      why: 'Only a running kubelet lets go of a volume, and its pod cannot start elsewhere before that.',
      expected: `The heading ATTACHED-TO, and not ${listed(names)}.`,
      onFailure: 'Allow a few minutes. Then look for a DaemonSet’s pod that holds the volume.',
    },
    sh`${kubectl(cluster, kubectlHost)} get volumeattachments --output=custom-columns=ATTACHED-TO:.spec.nodeName`,
    { type: 'text', includes: ['ATTACHED-TO'], excludes: names },
  );
}

function reset(draft: Drafting, host: string, isFirst: boolean): void {
  draft.command(
    {
      task: 'console-leave',
      about: host,
      title: `Wipe ${host} from its console`,
      where: onHosts(host),
      why: 'Stops the kubelet and containerd, and deletes their state. Its network rules last until a reboot.',
      hold: isFirst
        ? 'Every check so far has passed, and the evicted pods are running elsewhere.'
        : undefined,
      expected: `The last line is "${host} is wiped". ${journalNote(host)}`,
      onFailure: 'Fix what the last line names and run it again, or power the machine off.',
      backout: NO_UNDO,
      estimatedMinutes: 3,
    },
    nodeScript('leave', host),
  );
}

/** The hosts have been drained, or are down and switched off. */
export function leaveFromConsoles(draft: Drafting, hosts: readonly string[], down: boolean): void {
  const gone = draft.intent.departures.filter(({ node }) => node === 'absent');
  const nodes = hosts.filter(
    (host) =>
      stateOf(draft.state, host).node !== 'absent' && !gone.some((one) => one.host === host),
  );
  if (!down) {
    bringBundle(draft, hosts);
    if (nodes.length > 0) checkDetached(draft, nodes);
    for (const [index, host] of hosts.entries()) reset(draft, host, index === 0);
  }
  if (nodes.length > 0)
    deleteNodes(draft, nodes, 'Nothing on the machine deletes the Node object.');
}
