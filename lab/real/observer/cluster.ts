// The observer shares no code with the product: it asks the cluster, and reads the nodes' disks.
import { existsSync } from 'node:fs';
import { addressOf, ending, type Machines } from '../machines';
import type { Layout } from '../shapes';

const CLUSTER_DNS = '10.233.0.3';
const API_SERVICE = '10.233.0.1';

interface Item {
  kind: string;
  metadata: { name: string; namespace?: string };
  spec: { unschedulable?: boolean; renewTime?: string };
  status: { conditions?: { type: string; status: string }[] };
}

/** Asks one API server itself, whatever its kubeconfig names. */
export function kubectlOn(host: string): string {
  const server = `--server=https://${addressOf(host)}:6443`;
  return `kubectl --kubeconfig=/etc/kubernetes/admin.conf ${server} --request-timeout=10s`;
}

async function quietly(machines: Machines, host: string, script: string): Promise<string> {
  const child = machines.start(host, `{ ${script}; } 2>&1`);
  child.stdin.end();
  const { output, exitCode } = await ending(child);
  if (exitCode !== 0) throw new Error(`${host}: ${output.trim().split('\n').at(-1)}`);
  return output;
}

export async function getAll<Kind = Item>(
  machines: Machines,
  { controlPlanes: [host] }: Layout,
  kinds: string,
): Promise<Kind[]> {
  const output = await quietly(machines, host!, `${kubectlOn(host!)} get ${kinds} -A -o json`);
  // Warnings come first.
  return JSON.parse(output.slice(output.indexOf('{'))).items;
}

export function differ(what: string, found: string[], wanted: string[]): string | undefined {
  const [have, want] = [found, wanted].map((names) => [...names].sort().join(', '));
  return have === want ? undefined : `${what} are ${have || 'none'}, not ${want || 'none'}`;
}

const isReady = ({ status }: Item): boolean =>
  status.conditions?.some((one) => one.type === 'Ready' && one.status === 'True') ?? false;

async function nodeComplaint(
  machines: Machines,
  layout: Layout,
  since: Date,
): Promise<string | undefined> {
  const items = await getAll(machines, layout, 'nodes,leases,pods');
  const ofKind = (kind: string): Item[] => items.filter((item) => item.kind === kind);
  const nodes = ofKind('Node');
  const names = nodes.map(({ metadata }) => metadata.name);
  const wrongNodes = differ('The Nodes', names, [...layout.controlPlanes, ...layout.workers]);
  if (wrongNodes) return wrongNodes;

  for (const node of nodes) {
    const { name } = node.metadata;
    if (!isReady(node)) return `${name} is not Ready`;
    if (node.spec.unschedulable) return `${name} is cordoned`;
    // Ready outlives a kubelet by most of a minute. Its lease does not.
    const lease = ofKind('Lease').find(({ metadata }) => metadata.name === name);
    if (!(new Date(lease?.spec.renewTime ?? 0) > since)) return `${name} does not reach the API`;
  }
  const unready = ofKind('Pod').find((pod) => !isReady(pod));
  return unready && `The pod ${unready.metadata.name} is not ready`;
}

async function etcdComplaint(machines: Machines, { etcd }: Layout): Promise<string | undefined> {
  const host = etcd[0]!;
  const hasEvents = existsSync(machines.path(host, 'etc/etcd-events.env'));
  for (const port of hasEvents ? [2379, 2383] : [2379]) {
    const etcdctl = `etcdctl.sh --endpoints=https://127.0.0.1:${port}`;
    const script = `${etcdctl} endpoint health --cluster >/dev/null 2>&1 && ${etcdctl} member list`;
    const rows = (await quietly(machines, host, script)).trim().split('\n');
    const voters = rows.flatMap(
      (row) => /, started, .*\/\/([\d.]+):.*, false$/.exec(row)?.[1] ?? row,
    );
    const complaint = differ(`The members on port ${port}`, voters, etcd.map(addressOf));
    if (complaint) return complaint;
  }
  return undefined;
}

async function dnsComplaint(machines: Machines, worker: string): Promise<string | undefined> {
  const lookUp = `const resolver = new dns.promises.Resolver({ timeout: 1000, tries: 2 });
    resolver.setServers(['${CLUSTER_DNS}']);
    resolver.resolve4('kubernetes.default.svc.cluster.local').then(console.log, console.log);`;
  const { output } = await ending(machines.startBeside(worker, [process.execPath, '-e', lookUp]));
  return output.includes(`'${API_SERVICE}'`) ? undefined : `DNS does not answer on ${worker}`;
}

/** Undefined when the cluster is exactly `layout`, and all of it has worked after `since`. */
export async function whyNotWorking(
  machines: Machines,
  layout: Layout,
  since: Date,
): Promise<string | undefined> {
  for (const host of layout.controlPlanes) {
    const ask = `curl -ksSf --max-time 5 https://${addressOf(host)}:6443/readyz`;
    await quietly(machines, host, ask);
  }
  return (
    (await nodeComplaint(machines, layout, since)) ??
    (await etcdComplaint(machines, layout)) ??
    (await dnsComplaint(machines, layout.workers.at(-1)!))
  );
}
