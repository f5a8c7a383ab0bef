import {
  assertedEtcdCount,
  booleanVar,
  declaredAddresses,
  isSetByUser,
  stringVar,
} from '../../inventory';
import { agree, hasCoreRole, listed, type Arrival } from '../../model';
import { allOf, sh, type Shell } from '../../shell';
import { CONTROLLER, type Drafting } from '../shared/drafting';
import { onEachHost } from '../shared/tools';
import { checkMirrors } from './check-mirrors';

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

// Kubespray's supported_os_distributions, the same in every release, as /etc/os-release spells them.
const SUPPORTED_SYSTEMS = [
  ...[
    'debian',
    'raspbian',
    'ubuntu',
    'rhel',
    'centos',
    'fedora',
    'rocky',
    'almalinux',
    'ol',
    'amzn',
  ],
  ...[
    'flatcar',
    'opensuse-leap',
    'opensuse-tumbleweed',
    'clear-linux-os',
    'kylin',
    'uos',
    'openeuler',
  ],
];

/** Stands in for Kubespray's own check, where the plan has to switch that off. */
function systemTests({ cluster }: Drafting, [host]: readonly string[]): Shell[] {
  const isUsersChoice =
    booleanVar(cluster.view, host!, 'allow_unsupported_distribution_setup') === true ||
    isSetByUser(cluster.view, host!, 'supported_os_distributions');
  if (isUsersChoice || assertedEtcdCount(cluster) % 2 === 1) return [];
  const pattern = `ID=[^a-z]?(${SUPPORTED_SYSTEMS.join('|')})[^a-z]?`;
  return [sh`grep -qixE ${pattern} /etc/os-release`];
}

// Kubespray's ansible.cfg has SSH try a hundred times.
const GIVE_UP_SOON = '--task-timeout=20';

function checkFitness(draft: Drafting, arrivals: readonly Arrival[]): void {
  const { cluster } = draft;
  const hosts = arrivals.map(({ host }) => host);
  const memoryMb = leastMemoryMb(draft, arrivals);
  const addresses = addressTests(draft, hosts);
  const system = systemTests(draft, hosts);
  const tests = [
    sh`test ! -e /var/lib/kubelet/config.yaml`,
    sh`test ! -e ${`${cluster.settings.etcdDataDir}/member`}`,
    sh`test -d /run/systemd/system`,
    sh`test "$(grep MemTotal /proc/meminfo | tr -dc 0-9)" -ge ${memoryMb * 1024}`,
    ...system,
    ...addresses,
  ];
  const line = 'new hosts are fit to join';
  draft.check(
    {
      task: 'fit',
      about: hosts[0],
      title: `Check that ${listed(hosts)} ${agree(hosts, 'is', 'are')} fit to join`,
      where: CONTROLLER,
      why: `Tests SSH and sudo, that no kubelet or etcd state is left from an earlier life, ${system.length > 0 ? 'an operating system that Kubespray supports, ' : ''}systemd, ${memoryMb} MB of memory${addresses.length > 0 ? ', and that ip is on a local interface' : ''}.`,
      expected: `No host fails, and the last line is "${line}".`,
      onFailure:
        'A time-out means that SSH does not reach the host. Otherwise run the tests one by one there, and fix or reimage it.',
    },
    allOf([
      onEachHost(cluster, draft.inventoryPath, hosts, allOf(tests, 'one-line'), GIVE_UP_SOON),
      sh`echo ${line}`,
    ]),
    { type: 'last-line', line },
  );
}

export function checkNewHosts(draft: Drafting, arrivals: readonly Arrival[]): void {
  const fresh = arrivals.filter(({ resumes }) => !resumes);
  // Control planes need more memory than workers, so each kind has its own check.
  const kinds = [fresh.filter(hasCoreRole), fresh.filter((one) => !hasCoreRole(one))];
  for (const kind of kinds) if (kind.length > 0) checkFitness(draft, kind);
  checkMirrors(
    draft,
    arrivals.map(({ host }) => host),
  );
}
