// Stopping one host's etcd member, and making it anew by hand, while its Node stays.
import { ETCD_PORTS, httpsUrl, memberName } from '../../inventory';
import { InputError } from '../../model';
import { allOf, sh, Shell } from '../../shell';
import { checkEtcdHealth, checkEtcdMembers } from '../checks/etcd';
import { undoByHand, undoWith } from './backout';
import { onHosts, type Drafting } from './drafting';
import { etcdctl } from './tools';

const isStaticPod = ({ cluster }: Drafting): boolean =>
  cluster.settings.etcdDeployment === 'kubeadm';

/** The kubelet stops a static pod whose manifest leaves its folder. */
export function moveManifest({ cluster }: Drafting, name: string, way: 'out' | 'in'): Shell {
  const paths = [`${cluster.settings.manifestDir}/${name}`, `/root/${name}`];
  return sh`mv ${way === 'out' ? paths : paths.toReversed()}`;
}

export const startCommand = (draft: Drafting): Shell =>
  isStaticPod(draft) ? moveManifest(draft, 'etcd.yaml', 'in') : sh`systemctl start etcd`;

export function liveName(draft: Drafting, host: string): string {
  const { cluster } = draft;
  return (
    draft.observed.get(host)?.name ||
    (isStaticPod(draft) ? cluster.machine(host).nodeName : memberName(cluster, host))
  );
}

export function peerUrlOf(draft: Drafting, host: string): string {
  const address = draft.observed.get(host)?.peerAddress ?? draft.cluster.machine(host).peerAddress;
  if (address !== null) return httpsUrl(address, ETCD_PORTS.main.peer);
  throw new InputError({
    cause: `The address of ${host} is not known. Set its ip, or give the member list as evidence.`,
  });
}

export function checkClosed(draft: Drafting, host: string, port: number, program: string): void {
  draft.check(
    {
      task: 'stopped',
      about: `${port}:${host}`,
      title: `Check that ${program} has stopped on ${host}`,
      where: onHosts(host),
      why: 'The kubelet takes up to a minute to stop a static pod.',
      expected: 'The heading, and no line with LISTEN.',
      onFailure: 'Wait, and run it again. If it stays, stop the container with crictl.',
    },
    sh`ss -ltn ${`sport = :${port}`}`,
    { type: 'text', includes: ['State'], excludes: ['LISTEN'] },
  );
}

export function stopMember(draft: Drafting, host: string): void {
  draft.command(
    {
      task: 'stop-member',
      about: host,
      title: `Stop etcd on ${host}`,
      where: onHosts(host),
      why: 'Its data is about to be set aside.',
      expected: 'No output.',
      onFailure: 'Change nothing else until it has stopped.',
      backout: undoWith(startCommand(draft), host),
      estimatedMinutes: 1,
    },
    isStaticPod(draft) ? moveManifest(draft, 'etcd.yaml', 'out') : sh`systemctl stop etcd`,
  );
  if (isStaticPod(draft)) checkClosed(draft, host, ETCD_PORTS.main.peer, 'etcd');
}

export const STAMP = sh`stamp="$(date -u +%Y%m%dT%H%M%SZ)"`;

/** The folder itself may be a mount point, and the member may have lost its data altogether. */
export function setDataAside({ cluster }: Drafting): Shell[] {
  const { etcdDataDir } = cluster.settings;
  const member = `${etcdDataDir}/member`;
  return [sh`mkdir -p ${member}`, sh`mv ${member} ${`${etcdDataDir}-old-`}"$stamp"`];
}

/** A member with no data must be told of exactly the members that there are. */
function tellWhoToJoin(draft: Drafting, host: string): Shell {
  const hosts = draft.cluster.etcdHosts.filter((one) => one === host || draft.isMember(one));
  const peers = hosts.map((one) => `${liveName(draft, one)}=${peerUrlOf(draft, one)}`).join(',');
  if (isStaticPod(draft)) {
    const flags = `s|--initial-cluster=.*|--initial-cluster=${peers}\\n    - --initial-cluster-state=existing|`;
    return sh`sed -i -e /--initial-cluster-state=/d -e ${flags} /root/etcd.yaml`;
  }
  const settings = {
    NAME: liveName(draft, host),
    INITIAL_CLUSTER: peers,
    INITIAL_CLUSTER_STATE: 'existing',
  };
  const scripts = Object.entries(settings).flatMap(([name, value]) => [
    '-e',
    `s|^ETCD_${name}=.*|ETCD_${name}=${value}|`,
  ]);
  return sh`sed -i ${scripts} /etc/etcd.env`;
}

function promote(draft: Drafting, host: string): void {
  const client = etcdctl(draft.cluster, draft.etcdHost);
  draft.command(
    {
      task: 'promote-member',
      about: host,
      title: `Give ${host} its vote`,
      where: onHosts(draft.etcdHost),
      why: 'It joined as a learner, because a second voter that fails to start would take the quorum again.',
      expected: '"Member … promoted in cluster …".',
      onFailure: '"not in sync" means that it is still copying: wait, and run it again.',
      estimatedMinutes: 1,
    },
    allOf([
      sh`member_id="$(${client} member list | grep -F ${peerUrlOf(draft, host)} | cut -d, -f1)"`,
      sh`sleep 30`,
      sh`${client} member promote "$member_id"`,
    ]),
  );
}

/** For a host whose member is stopped, and no longer in the member list. */
export function rejoinMember(draft: Drafting, host: string): void {
  const { cluster, etcdHost } = draft;
  const isLearner = draft.members.length === 1;
  const where = onHosts(host);
  draft.command(
    {
      task: 'set-data-aside',
      about: host,
      title: `Set the etcd data on ${host} aside`,
      where,
      why: 'A member that starts on old data is refused. The copy holds every Secret, so delete it when the change is closed.',
      expected: 'No output.',
      onFailure: `Check the free space beside ${cluster.settings.etcdDataDir}, and run it again.`,
      backout: undoByHand('Move the folder back.'),
      estimatedMinutes: 1,
    },
    allOf([STAMP, ...setDataAside(draft), tellWhoToJoin(draft, host)]),
  );
  const flags = [`--peer-urls=${peerUrlOf(draft, host)}`, ...(isLearner ? ['--learner'] : [])];
  draft.command(
    {
      task: 'add-member',
      about: `main:${host}`,
      title: `Add ${host} to etcd again`,
      where: onHosts(etcdHost),
      why: 'It gets a new ID, and copies the data from the leader when it starts.',
      expected: '"Member … added to cluster …".',
      onFailure:
        '"Peer URLs already exists" means that it is added: go on. For "unhealthy cluster", wait ten seconds and run it again.',
      backout: undoByHand('Remove the unstarted member with etcdctl member remove.'),
      estimatedMinutes: 1,
    },
    sh`${etcdctl(cluster, etcdHost)} member add ${liveName(draft, host)} ${flags}`,
  );
  startMember(draft, host);
  if (isLearner) promote(draft, host);
  draft.members = [...draft.members, draft.initialMember(host)];
  draft.ailing.delete(host);
  draft.partial.delete(host);
  checkEtcdHealth(draft);
  checkEtcdMembers(draft);
}

export function startMember(draft: Drafting, host: string): void {
  draft.command(
    {
      task: 'start-member',
      about: host,
      title: `Start etcd on ${host}`,
      where: onHosts(host),
      why: 'It starts on what is now in its data folder.',
      expected: 'No output.',
      onFailure:
        'Read etcd’s log on the host, fix the cause and start it again. Change no other member meanwhile.',
      backout: undoByHand('Stop it again.'),
      estimatedMinutes: 2,
    },
    startCommand(draft),
  );
}
