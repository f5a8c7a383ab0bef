import { installed } from '../../inventory';
import { listed, type Asked } from '../../model';
import { allOf, sh } from '../../shell';
import { checkApiServer } from '../checks/control-plane';
import { checkEtcdHealth, checkEtcdMembers } from '../checks/etcd';
import { fence } from '../remove/removal';
import { undoByHand, undoWith } from '../shared/backout';
import { onHosts, type Drafting } from '../shared/drafting';
import {
  checkClosed,
  liveName,
  moveManifest,
  peerUrlOf,
  rejoinMember,
  setDataAside,
  STAMP,
  startMember,
  stopMember,
} from '../shared/member-service';

type Recovery = Asked<'recover'>;

const API_SERVER = 'kube-apiserver.yaml';
// More than a week of writes at 1,500 a second, so that no watcher takes an old revision for a new one.
const REVISIONS_TO_SKIP = 1_000_000_000;

function checkSnapshot(draft: Drafting, from: string, file: string): void {
  draft.check(
    {
      task: 'restore-source',
      title: `Check that ${file} can be read`,
      where: onHosts(from),
      why: 'Nothing is stopped until there is something to restore.',
      expected: 'A table with its hash, revision and key count.',
      onFailure: 'Copy the snapshot to that path, or name another.',
    },
    sh`${installed(draft.cluster, from, 'etcdutl')} snapshot status ${file} -w table`,
    { type: 'text', includes: ['REVISION'], excludes: [] },
  );
}

function switchApiServer(draft: Drafting, host: string, way: 'out' | 'in'): void {
  draft.command(
    {
      task: way === 'out' ? 'stop-api-server' : 'start-api-server',
      about: host,
      title: `${way === 'out' ? 'Stop' : 'Start'} the API server on ${host}`,
      where: onHosts(host),
      why: 'An API server that ran through the restore would serve what etcd no longer holds.',
      expected: 'No output.',
      onFailure: `"No such file" means that it has been moved already. Look in /root and in the manifests folder.`,
      backout: undoWith(moveManifest(draft, API_SERVER, way === 'out' ? 'in' : 'out'), host),
      estimatedMinutes: 1,
    },
    moveManifest(draft, API_SERVER, way),
  );
}

function copyOffHost(draft: Drafting, survivors: readonly string[]): void {
  draft.manual({
    task: 'data-off-host',
    title: `Copy ${draft.cluster.settings.etcdDataDir} from ${listed(survivors)} off the cluster`,
    why: 'It may be the last copy of what was written since the newest snapshot.',
    expected: 'The copy is in safe storage.',
    onFailure: 'Do not restore without it.',
    estimatedMinutes: 10,
  });
}

function restore(draft: Drafting, { from, snapshot }: Recovery, file: string): void {
  const { cluster } = draft;
  const { etcdDataDir } = cluster.settings;
  const [name, peerUrl] = [liveName(draft, from), peerUrlOf(draft, from)];
  const restored = sh`${`${etcdDataDir}-new-`}"$stamp"`;
  const flags = [
    // Only a file made by `snapshot save` carries a hash.
    ...(snapshot ? [] : ['--skip-hash-check']),
    ...[
      `--name=${name}`,
      `--initial-cluster=${name}=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
    ],
    ...[`--bump-revision=${REVISIONS_TO_SKIP}`, '--mark-compacted'],
  ];
  draft.command(
    {
      task: 'restore',
      title: `Make ${from} a cluster of one, from ${snapshot ? 'the snapshot' : 'its own data'}`,
      where: onHosts(from),
      why: `The old data stays beside ${etcdDataDir}. The revision jumps ahead, so that every controller lists afresh.`,
      hold: 'The dead members are powered off and will stay so, and the copy is off the host.',
      expected: '"restored snapshot" in the log, and no error.',
      onFailure: 'If etcdutl failed, nothing has changed. Check the free space, and run it again.',
      backout: undoByHand(
        `Stop etcd, and move ${etcdDataDir}-old-… back to ${etcdDataDir}/member. Quorum is then lost as before.`,
      ),
      estimatedMinutes: 2,
    },
    allOf([
      STAMP,
      sh`${installed(cluster, from, 'etcdutl')} snapshot restore ${file} --data-dir=${restored} ${flags}`,
      ...setDataAside(draft),
      sh`mv ${restored}/member ${`${etcdDataDir}/member`}`,
    ]),
  );
}

/** Ends with etcd and the API serving again. The dead hosts' Nodes are left to their own operations. */
export function recover(draft: Drafting, recovery: Recovery): void {
  const { from, snapshot } = recovery;
  const { etcdDataDir, apiPort } = draft.cluster.settings;
  const file = snapshot ?? `${etcdDataDir}/member/snap/db`;
  const survivors = draft.upHosts(draft.members);
  const dead = draft.members.map(({ host }) => host).filter((host) => draft.down.has(host));
  const apiServers = draft.upHosts(draft.controlPlanes);

  if (snapshot) checkSnapshot(draft, from, file);
  draft.phase = 'change';
  fence(draft, dead);
  for (const host of apiServers) switchApiServer(draft, host, 'out');
  for (const host of survivors) stopMember(draft, host);
  for (const host of apiServers) checkClosed(draft, host, apiPort, 'the API server');
  copyOffHost(draft, survivors);
  restore(draft, recovery, file);
  startMember(draft, from);
  draft.members = [draft.initialMember(from)];
  checkEtcdHealth(draft);
  checkEtcdMembers(draft);
  for (const host of survivors.filter((one) => one !== from)) rejoinMember(draft, host);
  for (const host of apiServers) switchApiServer(draft, host, 'in');
  for (const host of apiServers) checkApiServer(draft, host);
}
