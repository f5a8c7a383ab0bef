import { append, valueVar } from '../../inventory';
import { listed } from '../../model';
import { sh } from '../../shell';
import { onHosts, type Drafting } from '../shared/drafting';
import { nodeReferences } from '../shared/service';
import { kubectl } from '../shared/tools';

/** A Node holds one taint for each `name`, which is its key and effect. */
export function readTaint(taint: string): { name: string; value: string } {
  const [, key, value = '', effect] = /^([^=:]*)(?:=([^:]*))?:?(\w*)/.exec(taint)!;
  return { name: `${key}:${effect}`, value };
}

/** A label whose value is null must be absent. */
export function checkLabels(
  draft: Drafting,
  hosts: readonly string[],
  labels: Record<string, string | null>,
): void {
  const terms = Object.entries(labels).map(([key, value]) =>
    value === null ? `!${key}` : `${key}=${value}`,
  );
  if (terms.length === 0) return;
  const { cluster, kubectlHost } = draft;
  const includes = nodeReferences(draft, hosts);
  draft.check(
    {
      task: 'check-labels',
      about: hosts[0],
      title: `Check the labels of ${listed(hosts)}`,
      where: onHosts(kubectlHost),
      why: 'Pods are placed by these labels. It lists the Nodes that have them right.',
      expected: `The list holds ${listed(includes)}.`,
      onFailure:
        'Compare kubectl get node --show-labels with the inventory, and correct it with kubectl label.',
    },
    sh`${kubectl(cluster, kubectlHost)} get nodes ${`--selector=${terms.join(',')}`} -o name`,
    { type: 'text', includes, excludes: [] },
  );
}

const EACH_TAINT =
  '{{range $node := .items}}{{.metadata.name}}{{range .spec.taints}} {{$node.metadata.name}}/{{.key}}:{{.effect}}={{with .value}}{{.}}{{end}}{{end}}{{"\\n"}}{{end}}';

/** A taint that ends in `-` must be absent. */
export function checkTaints(draft: Drafting, taints: ReadonlyMap<string, readonly string[]>): void {
  const { cluster, kubectlHost } = draft;
  const hosts = [...taints.keys()].filter((host) => taints.get(host)!.length > 0);
  if (hosts.length === 0) return;
  const [includes, excludes]: [string[], string[]] = [[], []];
  for (const host of hosts) {
    const { nodeName } = cluster.machine(host);
    includes.push(nodeName);
    for (const taint of taints.get(host)!) {
      const { name, value } = readTaint(taint);
      if (taint.endsWith('-')) excludes.push(`${nodeName}/${name}`);
      else includes.push(`${nodeName}/${name}=${value}`);
    }
  }
  const none = excludes.length > 0 ? `, and none of ${listed(excludes)}` : '';
  draft.check(
    {
      task: 'check-taints',
      about: hosts[0],
      title: `Check the taints of ${listed(hosts)}`,
      where: onHosts(kubectlHost),
      why: 'A missing taint lets any pod start there.',
      expected: `The list holds ${listed(includes)}${none}.`,
      onFailure: 'Compare it with the inventory, and correct it with kubectl taint.',
    },
    sh`${kubectl(cluster, kubectlHost)} get nodes ${`--output=go-template=${EACH_TAINT}`}`,
    { type: 'text', includes, excludes },
  );
}

/** Kubespray sets these after the join, so a Node can be Ready without them. */
export function checkWrittenLabels(draft: Drafting, hosts: readonly string[]): void {
  const { view } = draft.cluster;
  const alike = new Map<string, string[]>();
  const taints = new Map<string, string[]>();
  for (const host of hosts) {
    const [labels, written] = [
      valueVar(view, host, 'node_labels'),
      valueVar(view, host, 'node_taints'),
    ];
    // Other values are printed as Python would print them.
    const texts = [...(labels instanceof Map ? labels : [])].filter(
      ([, value]) => typeof value === 'string',
    );
    append(alike, JSON.stringify(Object.fromEntries(texts)), host);
    if (Array.isArray(written))
      taints.set(
        host,
        written.filter((one) => typeof one === 'string'),
      );
  }
  for (const [labels, some] of alike) checkLabels(draft, some, JSON.parse(labels));
  checkTaints(draft, taints);
}
