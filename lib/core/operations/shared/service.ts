// Taking Nodes out of service, and putting them back.
import { isNode } from '../../inventory';
import { listed } from '../../model';
import { sh } from '../../shell';
import { checkNodes } from '../checks/nodes';
import { undoWith } from './backout';
import { onHosts, type Drafting } from './drafting';
import { kubectl } from './tools';

export function nodeReferences(draft: Drafting, hosts: readonly string[]): string[] {
  return hosts.map((host) => `node/${draft.cluster.machine(host).nodeName}`);
}

export function drain(draft: Drafting, hosts: readonly string[]): void {
  const { kubectlHost, cluster } = draft;
  const nodes = nodeReferences(draft, hosts);
  const options = ['--ignore-daemonsets', '--delete-emptydir-data', '--timeout=600s'];
  const isForced = hosts.some((host) => draft.withBarePods.has(host));
  if (isForced) options.push('--force');
  draft.command(
    {
      task: 'drain',
      about: hosts[0],
      title: `Drain ${listed(hosts)}`,
      where: onHosts(kubectlHost),
      why: `Moves the pods away while the step can still be undone. Data in emptyDir volumes is deleted.${isForced ? ' With --force, so are the pods that no controller manages.' : ''}`,
      expected: 'A line ending in "drained" for each Node.',
      onFailure:
        'If a disruption budget stalls it, scale that workload up or ask its owner; never get round it with allow_ungraceful_removal. If it names pods that no controller manages, save what they hold, then add `--force`.',
      backout: undoWith(sh`${kubectl(cluster, kubectlHost)} uncordon ${nodes}`, kubectlHost),
      estimatedMinutes: 2 + hosts.length * 3,
    },
    sh`${kubectl(cluster, kubectlHost)} drain ${nodes} ${options}`,
  );
}

export function uncordon(draft: Drafting, hosts: readonly string[], why: string): void {
  if (hosts.length === 0) return;
  const { cluster, kubectlHost } = draft;
  const client = kubectl(cluster, kubectlHost);
  const nodes = nodeReferences(draft, hosts);
  draft.command(
    {
      task: 'uncordon',
      about: hosts[0],
      title: `Uncordon ${listed(hosts)}`,
      where: onHosts(kubectlHost),
      why,
      expected: 'A line ending in "uncordoned" for each Node.',
      onFailure: 'Wait until the API answers, and run it again.',
      backout: undoWith(sh`${client} cordon ${nodes}`, kubectlHost),
      estimatedMinutes: 1,
    },
    sh`${client} uncordon ${nodes}`,
  );
}

/** Drains the hosts that are Nodes, does the work, and proves that they serve again. */
export function whileDrained(draft: Drafting, hosts: readonly string[], work: () => void): void {
  const nodes = hosts.filter((host) => isNode(draft.cluster, host));
  const stayCordoned = nodes.filter((host) => draft.wasCordoned(host));
  if (stayCordoned.length > 0) draft.decide('A Node that was cordoned before stays so.');
  if (nodes.length > 0) drain(draft, nodes);
  work();
  uncordon(
    draft,
    nodes.filter((host) => !stayCordoned.includes(host)),
    'Pods may start there again.',
  );
  checkNodes(draft, { ready: nodes, mayBeCordoned: stayCordoned });
}
