import { endpoint, ETCD_PORTS } from '../inventory';
import type { Cluster, Holder, Machine } from '../model';

/**
 * The lines of a file or ConfigMap that hold addresses, as text, so that a sed command in a step
 * can be run over them. Null once something has edited it in a way that cannot be followed.
 */
export type Document = string | null;

/** The key under which a ConfigMap, which no one host holds, is stored. */
export const CLUSTER_WIDE = '';
export const BALANCER = 'balancer';
export const LOCALHOST = '127.0.0.1';

export const dialAddress = (machine: Machine): string =>
  machine.address ?? `${machine.host}.unknown`;
export const bindAddress = (machine: Machine): string =>
  machine.bindAddress ?? dialAddress(machine);

function urls(machines: readonly Machine[], port: number): string[] {
  return machines.map((machine) => `https://${endpoint(dialAddress(machine), port)}`);
}

const machinesOf = (cluster: Cluster, hosts: readonly string[]): Machine[] =>
  hosts.map((host) => cluster.machine(host));

/** The members that Kubespray writes into configuration. With kubeadm, each API server uses its own. */
function externalMembers(cluster: Cluster): Machine[] {
  return cluster.settings.etcdDeployment === 'kubeadm'
    ? []
    : machinesOf(cluster, cluster.etcdHosts);
}

export function etcdListText(cluster: Cluster): string {
  return urls(externalMembers(cluster), ETCD_PORTS.main.client).join(',');
}

export function manifestText(cluster: Cluster): string {
  const lines = [`    - --etcd-servers=${etcdListText(cluster)}`];
  if (cluster.settings.eventsCluster) {
    const servers = urls(externalMembers(cluster), ETCD_PORTS.events.client).join(';');
    lines.push(`    - --etcd-servers-overrides=/events#${servers}`);
  }
  return lines.join('\n');
}

/** The API address that kubeadm records when it runs on `host`. */
export function apiAddress(cluster: Cluster, host: string | undefined): string {
  return cluster.settings.balancer || host === undefined
    ? BALANCER
    : bindAddress(cluster.machine(host));
}

export function serverText(cluster: Cluster, address: string): string {
  return `        server: https://${endpoint(address, cluster.settings.apiPort)}`;
}

export function kubeadmConfigText(cluster: Cluster, host: string | undefined): string {
  const address = endpoint(apiAddress(cluster, host), cluster.settings.apiPort);
  const members = urls(externalMembers(cluster), ETCD_PORTS.main.client);
  return [`    controlPlaneEndpoint: ${address}`, ...members.map((url) => `        - ${url}`)].join(
    '\n',
  );
}

export function proxyText(cluster: Cluster): string {
  const controlPlanes = machinesOf(cluster, cluster.roles['control-plane']);
  return urls(controlPlanes, cluster.settings.apiPort).join('\n');
}

export interface Endpoint {
  address: string;
  port: number;
}

export function endpointsIn(text: string): Endpoint[] {
  return [...text.matchAll(/(?:\[([\da-f:]+)\]|([\w.-]+)):(\d+)/gi)]
    .map((match) => ({ address: (match[1] ?? match[2])!, port: Number(match[3]) }))
    .filter(({ address }) => address !== BALANCER && address !== LOCALHOST);
}

/** Each holder's copy of each document. */
export class Documents {
  private readonly copies = new Map<Holder, Map<string, Document>>();
  private readonly unread = new Map<Holder, Map<string, string>>([
    ['kubelet.conf', new Map()],
    ['kube-proxy', new Map()],
  ]);

  of(holder: Holder): Map<string, Document> {
    if (!this.copies.has(holder)) this.copies.set(holder, new Map());
    return this.copies.get(holder)!;
  }

  write(holder: Holder, hosts: Iterable<string>, document: Document): void {
    const copies = this.of(holder);
    for (const host of hosts) {
      copies.set(host, document);
      this.unread.get(holder)?.delete(host);
    }
  }

  /** The text as it stands in the file or ConfigMap, which its reader may not have taken up. */
  stored(holder: Holder, host: string): Document | undefined {
    return this.unread.get(holder)?.get(host) ?? this.of(holder).get(host);
  }

  /** An edit by hand. The kubelet and kube-proxy go on with the old text until they restart. */
  edit(holder: Holder, host: string, document: Document): void {
    const unread = this.unread.get(holder);
    if (unread && document !== null) unread.set(host, document);
    else this.write(holder, [host], document);
  }

  takeUp(holder: Holder, hosts: readonly string[] | undefined): void {
    const unread = this.unread.get(holder)!;
    for (const host of hosts ?? [...unread.keys()]) {
      if (unread.has(host)) this.write(holder, [host], unread.get(host)!);
    }
  }

  forget(host: string): void {
    for (const copies of this.copies.values()) copies.delete(host);
  }

  /** Hosts with the same text are judged together: thousands of workers share one. */
  distinct(): { holder: Holder; text: string }[] {
    return [...this.copies].flatMap(([holder, copies]) =>
      [...new Set(copies.values())].flatMap((text) => (text === null ? [] : [{ holder, text }])),
    );
  }

  hostsWith(holder: Holder, text: string): string[] {
    const copies = this.of(holder);
    return [...copies.keys()].filter((host) => host !== CLUSTER_WIDE && copies.get(host) === text);
  }
}
