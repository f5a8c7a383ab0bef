import { declaredAddresses } from '../../cluster/machine';
import { hasCoreRole, type Arrival } from '../../model/intent';
import { allOf, sh, type Shell } from '../../render/shell';
import { agree, listed } from '../../text/words';
import { mirrorUrls, stringVar } from '../../variables';
import { CONTROLLER, type Drafting } from '../drafting';
import { onEachHost } from '../tools';

function leastMemoryMb({ cluster }: Drafting, arrivals: readonly Arrival[]): number {
  const allControlPlanes = arrivals.every(({ roles }) => roles.includes('control-plane'));
  const name = allControlPlanes ? 'minimal_master_memory_mb' : 'minimal_node_memory_mb';
  const written = Number(stringVar(cluster.view, arrivals[0]!.host, name));
  return Number.isInteger(written) ? written : allControlPlanes ? 1500 : 1024;
}

/** Tests that the address which the plan takes for each host is on one of its interfaces. */
function addressTests({ cluster }: Drafting, hosts: readonly string[]): Shell[] {
  const declares = (host: string): boolean => {
    const { ip } = declaredAddresses(cluster.view, host);
    return ip !== undefined && !ip.includes(':');
  };
  return hosts.every(declares) ? [sh`ip -o addr | grep -qF ' {{ ip }}/'`] : [];
}

function checkFitness(draft: Drafting, arrivals: readonly Arrival[]): void {
  const { cluster } = draft;
  const hosts = arrivals.map(({ host }) => host);
  const memoryMb = leastMemoryMb(draft, arrivals);
  const addresses = addressTests(draft, hosts);
  const tests = [
    sh`test ! -e /var/lib/kubelet/config.yaml`,
    sh`test ! -e ${`${cluster.settings.etcdDataDir}/member`}`,
    sh`test -d /run/systemd/system`,
    sh`test "$(grep MemTotal /proc/meminfo | tr -dc 0-9)" -ge ${memoryMb * 1024}`,
    ...addresses,
  ];
  const line = 'new hosts are fit to join';
  draft.check(
    {
      id: `fit:${hosts[0]}`,
      title: `Check that ${listed(hosts)} ${agree(hosts, 'is', 'are')} fit to join`,
      where: CONTROLLER,
      why: `Tests SSH and sudo, that no kubelet or etcd state is left from an earlier life, systemd, ${memoryMb} MB of memory${addresses.length > 0 ? ', and that ip is on a local interface' : ''}.`,
      expected: `No host fails, and the last line is "${line}".`,
      onFailure: 'Run the tests one by one on the host that failed, and mend or reimage it.',
    },
    allOf([
      onEachHost(cluster, draft.inventoryPath, hosts, allOf(tests, 'one-line')),
      sh`echo ${line}`,
    ]),
    { type: 'last-line', line },
  );
}

function checkMirrors(draft: Drafting, hosts: readonly string[]): void {
  const { cluster } = draft;
  const urls = mirrorUrls(cluster.view, hosts[0]!);
  if (urls.length === 0) return;
  const tries = urls.map((url) => sh`curl -ksS -o /dev/null --max-time 10 --url ${url}`);
  const line = 'every mirror answers';
  draft.check(
    {
      id: `mirrors:${hosts[0]}`,
      title: `Check that ${listed(hosts)} can reach the mirrors`,
      where: CONTROLLER,
      why: `This cluster installs from ${listed(urls)}. The check proves the route, not the certificates or that every file is there.`,
      expected: `No host fails, and the last line is "${line}".`,
      onFailure: 'Mend DNS, the route or the firewall before the join.',
    },
    allOf([
      onEachHost(cluster, draft.inventoryPath, hosts, allOf(tries, 'one-line')),
      sh`echo ${line}`,
    ]),
    { type: 'last-line', line },
  );
}

export function checkNewHosts(draft: Drafting, arrivals: readonly Arrival[]): void {
  // Control planes need more memory than workers, so each kind has its own check.
  const kinds = [arrivals.filter(hasCoreRole), arrivals.filter((one) => !hasCoreRole(one))];
  for (const kind of kinds) if (kind.length > 0) checkFitness(draft, kind);
  checkMirrors(
    draft,
    arrivals.map(({ host }) => host),
  );
}
