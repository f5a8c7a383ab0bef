// Where the address of a host that left may still stand.
import { addressOf, type Machines } from '../machines';
import { hostsOf, type Layout } from '../shapes';
import { getAll } from './cluster';

const FILES = [
  '/etc/kubernetes/manifests/*',
  '/etc/kubernetes/kubeadm-config.yaml',
  '/etc/nginx/nginx.conf',
  '/etc/etcd.env',
  '/etc/etcd-events.env',
  '$(grep -rls "^kind: Config$" /etc/kubernetes /root/.kube/config --exclude="*~" --exclude-dir=tmp)',
];

// etcd reads this flag only while its data folder is empty, and kubeadm never rewrites it.
const BOOTSTRAP_ONLY = '--initial-cluster=';

// A proxy that was not told to read its new file still dials the old list.
const PROXY_IS_BEHIND = `worker=$(pgrep --newest --full '^nginx: worker') || exit 0
age=$(ps -o etimes= -p "$worker")
[ $(($(date +%s) - age + 2)) -ge "$(stat -c %Y /etc/nginx/nginx.conf)" ] || echo 'the running proxy'`;

async function onHost(machines: Machines, host: string, pattern: string): Promise<string[]> {
  const script = `grep -sHE '${pattern}' ${FILES.join(' ')} | grep -v -e ${BOOTSTRAP_ONLY} | cut -d: -f1
pgrep --list-full '^kube-' | grep -E '${pattern}' | awk '{ print "the running " $2 }'
${PROXY_IS_BEHIND}`;
  const places = (await machines.must(host, script)).match(/.+/g) ?? [];
  return [...new Set(places)].map((place) => `${place} on ${host}`);
}

export async function findLeftovers(
  machines: Machines,
  before: Layout,
  after: Layout,
): Promise<string[]> {
  const remaining = hostsOf(after).filter((host) => machines.running.includes(host));
  const gone = hostsOf(before).filter((host) => !hostsOf(after).includes(host));
  const addresses = gone.map((host) => addressOf(host).replaceAll('.', '\\.'));
  const pattern = `(${addresses.join('|') || 'no such address'})\\b`;

  const places: string[] = [];
  for (const host of remaining) places.push(...(await onHost(machines, host, pattern)));
  for (const item of await getAll(machines, after, 'configmaps,endpoints,endpointslices')) {
    if (new RegExp(pattern).test(JSON.stringify(item)))
      places.push(`the ${item.kind} ${item.metadata.name}`);
  }
  return places;
}
