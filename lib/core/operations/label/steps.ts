import { append, toText, valueVar } from '../../inventory';
import { listed, type OnHosts } from '../../model';
import { sh } from '../../shell';
import { checkLabels, checkTaints, readTaint } from '../checks/labels';
import { undoByHand } from '../shared/backout';
import { onHosts, type Drafting } from '../shared/drafting';
import { kubectl } from '../shared/tools';
import { editsFor } from './variables';

function apply(
  draft: Drafting,
  verb: 'label' | 'taint',
  hosts: readonly string[],
  words: string[],
  why = `Kubespray only adds and overwrites ${verb}s: a line that is dropped from the inventory stays on the Node.`,
): void {
  if (words.length === 0 || hosts.length === 0) return;
  const { cluster, kubectlHost } = draft;
  // kubectl taint does not take node/NAME.
  const nodes = ['nodes', ...hosts.map((host) => cluster.machine(host).nodeName)];
  draft.command(
    {
      task: verb,
      about: hosts[0],
      title: `Change the ${verb}s of ${listed(hosts)}`,
      where: onHosts(kubectlHost),
      why,
      expected: 'A line for each Node, and no error.',
      onFailure: `"not found" for a ${verb} means that it is gone already. Otherwise run it again.`,
      backout: undoByHand(`Plan the opposite as a change of its own.`),
      estimatedMinutes: 1,
    },
    sh`${kubectl(cluster, kubectlHost)} ${verb} ${nodes} ${words} --overwrite`,
  );
}

/** Gives Nodes that no playbook has joined the labels and taints that the inventory has for them. */
export function applyWritten(draft: Drafting, hosts: readonly string[]): void {
  for (const verb of ['taint', 'label'] as const) {
    const alike = new Map<string, string[]>();
    for (const host of hosts) {
      const written = valueVar(draft.cluster.view, host, `node_${verb}s`);
      const words =
        written instanceof Map && verb === 'label'
          ? [...written].map(([key, value]) => `${key}=${toText(value)}`)
          : (Array.isArray(written) && verb === 'taint' ? written : []).map((one) => toText(one));
      append(alike, JSON.stringify(words), host);
    }
    for (const [words, some] of alike)
      apply(draft, verb, some, JSON.parse(words), `They are the inventory’s node_${verb}s.`);
  }
}

/** kubectl fails on a Node that lacks the taint, so it is dropped only where it is seen or written. */
function holdersOf(
  { initial, live }: Drafting,
  hosts: readonly string[],
  name: string,
): readonly string[] {
  const holds = (host: string): boolean => {
    const seen = live.nodes.byHost.get(host)?.scheduling?.taints;
    if (seen) return seen.some(({ key, effect }) => `${key}:${effect}` === name);
    const written =
      initial.inventory.hosts.has(host) && valueVar(initial.view, host, 'node_taints');
    return Array.isArray(written) && written.some((one) => readTaint(String(one)).name === name);
  };
  const holders = hosts.filter(holds);
  const areAllSeen = hosts.every((host) => live.nodes.byHost.get(host)?.scheduling);
  return holders.length > 0 || areAllSeen ? holders : hosts;
}

function labelHosts(draft: Drafting, asked: OnHosts<'label'>): void {
  const { labels = {}, taints = [] } = asked;
  const hosts = asked.matched.filter((host) => draft.cluster.inventory.hosts.has(host));
  if (hosts.length === 0) return;
  const edits = editsFor(draft.cluster, { ...asked, matched: hosts });
  const text = {
    task: 'write-labels',
    about: hosts[0],
    title: `Write the labels and taints of ${listed(hosts)} into the inventory`,
    why: 'Every Kubespray run on a Node applies node_labels and node_taints again.',
    backout: undoByHand('Revert the diff.'),
  };
  if (edits.length > 0) draft.edit(text, edits);

  const pairs = Object.entries(labels).map(([key, value]) =>
    value === null ? `${key}-` : `${key}=${value}`,
  );
  apply(draft, 'label', hosts, pairs);
  apply(
    draft,
    'taint',
    hosts,
    taints.filter((taint) => !taint.endsWith('-')),
  );
  for (const { name } of taints.filter((taint) => taint.endsWith('-')).map(readTaint))
    apply(draft, 'taint', holdersOf(draft, hosts, name), [`${name}-`]);
  checkLabels(draft, hosts, labels);
  checkTaints(draft, new Map(hosts.map((host) => [host, taints])));
}

export function label(draft: Drafting): void {
  for (const asked of draft.intent.labels) labelHosts(draft, asked);
}
