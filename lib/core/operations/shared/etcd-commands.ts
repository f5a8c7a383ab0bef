import { ETCD_PORTS, httpsUrl, installed, memberName, type EtcdClusterName } from '../../inventory';
import { listed } from '../../model';
import { allOf, sh } from '../../shell';
import { nothingToUndo, noUndo, undoByHand } from './backout';
import { onHosts, type Drafting } from './drafting';
import { etcdctl } from './tools';

export function takeSnapshot(draft: Drafting): void {
  const { cluster, etcdHost } = draft;
  const { kubeCertDir, etcdCertDir, etcdDeployment } = cluster.settings;
  draft.command(
    {
      task: 'snapshot',
      title: 'Take an etcd snapshot',
      where: onHosts(etcdHost),
      why: 'If quorum is lost while membership changes, a snapshot is the only way back.',
      expected:
        '"Snapshot saved at" with the file’s name, then a table with its hash and key count.',
      onFailure: 'Do not go on without a snapshot. Check the free space under /root.',
      backout: nothingToUndo(
        'None needed. The file holds every Secret, so delete it when the change is closed.',
      ),
      estimatedMinutes: 2,
    },
    allOf([
      sh`snapshot="/root/etcd-$(date -u +%Y%m%dT%H%M%SZ).db"`,
      sh`${etcdctl(cluster, etcdHost)} snapshot save "$snapshot"`,
      sh`${installed(cluster, etcdHost, 'etcdutl')} snapshot status "$snapshot" -w table`,
    ]),
  );
  const etcdCertificates = etcdDeployment === 'kubeadm' ? '' : `${etcdCertDir} on ${etcdHost}`;
  const originals = ['the snapshot', `${kubeCertDir} on ${draft.kubectlHost}`, etcdCertificates];
  draft.manual({
    task: 'snapshot-off-host',
    title: 'Copy the snapshot and the certificates off the cluster',
    why: `A restore needs the snapshot, the certificate authorities and the secrets encryption key. Copy ${listed(originals.filter((one) => one !== ''))}.`,
    expected: 'The copies are in safe storage, and their checksums match the originals.',
    onFailure: 'Do not go on until they are.',
    estimatedMinutes: 5,
  });
}

export function moveLeadership(draft: Drafting, leavingHost: string): void {
  const { cluster, etcdHost } = draft;
  if (etcdHost === leavingHost) return;
  const local = etcdctl(cluster, etcdHost);
  const urls = draft.members
    .filter(({ host }) => !draft.down.has(host))
    .map(({ peerAddress }) => peerAddress && httpsUrl(peerAddress, ETCD_PORTS.main.client));
  // move-leader must be sent to the leader; given every endpoint, etcdctl finds it.
  const endpoints = urls.includes(null)
    ? sh`--endpoints="$(${local} member list | cut -d, -f5 | tr -d ' ' | paste -sd, -)"`
    : sh`${`--endpoints=${urls.join(',')}`}`;
  draft.command(
    {
      task: 'move-leader',
      about: leavingHost,
      title: `Make ${etcdHost} the etcd leader`,
      where: onHosts(etcdHost),
      why: `If ${leavingHost} led when it was removed, writes would stall for an election. If ${etcdHost} leads already, this changes nothing.`,
      expected: '"Leadership transferred from" one ID to another, or to the same one.',
      onFailure: 'Check the members’ health. If all are healthy, go on: an election takes seconds.',
      estimatedMinutes: 1,
    },
    allOf([
      sh`own_id="$(${local} endpoint status | cut -d, -f2 | tr -d ' ')"`,
      sh`${local} ${endpoints} move-leader "$own_id"`,
    ]),
  );
}

/** Kubespray starts a newcomer's etcd-events before it adds the member, and stops when that fails. */
export function addsEventsMembersByHand({ cluster }: Drafting): boolean {
  return cluster.settings.eventsCluster && cluster.release.behaviour.startsEventsMemberEarly;
}

export function addEventsMember(draft: Drafting, host: string): void {
  const isAdded = draft.eventsMembers.some((member) => member.host === host);
  if (!addsEventsMembersByHand(draft) || isAdded) return;
  const { cluster, etcdHost } = draft;
  const { peerAddress } = cluster.machine(host);
  const text = {
    task: 'add-member',
    about: `events:${host}`,
    title: `Add ${host} to the events etcd cluster`,
    why: `On ${cluster.release.tag} cluster.yml starts etcd-events on a new host before it adds the member, and fails there.`,
    expected: '"Member … added to cluster …".',
    onFailure:
      '"Peer URLs already exists" means that it is added: go on. For "unhealthy cluster", wait ten seconds and run it again.',
    backout: undoByHand(
      `Remove the unstarted member with etcdctl member remove, on port ${ETCD_PORTS.events.client}.`,
    ),
    estimatedMinutes: 1,
  };
  if (peerAddress === null) {
    const why = `${text.why} The inventory does not give its address, so run etcdctl member add yourself.`;
    return draft.manual({ ...text, why });
  }
  const peerUrls = `--peer-urls=${httpsUrl(peerAddress, ETCD_PORTS.events.peer)}`;
  draft.command(
    { ...text, where: onHosts(etcdHost) },
    sh`${etcdctl(cluster, etcdHost, 'events')} member add ${memberName(cluster, host)} ${peerUrls}`,
  );
}

export function removeMemberByHand(draft: Drafting, host: string, which: EtcdClusterName): void {
  const { cluster, etcdHost } = draft;
  const peerAddress = draft.peerAddressOf(host, which);
  const name = which === 'events' ? 'the events etcd cluster' : 'etcd';
  const text = {
    task: 'remove-member',
    about: `${which}:${host}`,
    title: `Remove ${host} from ${name}`,
    why:
      which === 'events'
        ? 'Kubespray joins a host to the events cluster but never removes it. The dead member would count against that cluster’s quorum.'
        : 'The member is found by its peer URL, because names follow positions and can move.',
    hold: 'Every check so far has passed.',
    expected: '"Member … removed from cluster …".',
    onFailure:
      'Read the member list. If the member is gone, go on. "unhealthy cluster" means that another member is down: stop and repair it.',
    backout: noUndo('wipe the host and join it as a new member'),
    estimatedMinutes: 1,
  };
  if (peerAddress === null) {
    const why = `${text.why} The inventory does not give its address, so find its ID in the member list and run etcdctl member remove.`;
    draft.manual({ ...text, why });
    return;
  }
  const client = etcdctl(cluster, etcdHost, which);
  const peerUrl = httpsUrl(peerAddress, ETCD_PORTS[which].peer);
  draft.command(
    { ...text, where: onHosts(etcdHost) },
    allOf([
      sh`member_id="$(${client} member list | grep -F ${peerUrl} | cut -d, -f1)"`,
      sh`${client} member remove "$member_id"`,
    ]),
  );
}
