import {
  deadMembers,
  hasLostQuorum,
  memberLabel,
  silentHosts,
  votersOf,
  votersThatAre,
  type Fixes,
  type Live,
  type LiveEtcd,
} from '../../evidence';
import { failuresTolerated, quorumOf, recoveryAdvice } from '../../inventory';
import {
  agree,
  counted,
  listed,
  type Change,
  type Cluster,
  type EtcdMemberReport,
  type Incident,
} from '../../model';
import { etcdctl } from '../../operations';
import { sh } from '../../shell';

/** A host on which etcdctl can be expected to work. */
function survivorOf(etcd: LiveEtcd): string | undefined {
  const candidates = [...votersThatAre(etcd, 'healthy'), ...votersThatAre(etcd, 'unknown')];
  return candidates.find(({ host }) => host !== null)?.host ?? undefined;
}

function snapshotCommand(cluster: Cluster, host: string): string {
  return sh`${etcdctl(cluster, host)} snapshot save "/root/etcd-$(date -u +%Y%m%dT%H%M%SZ).db"`
    .text;
}

function logCommand({ settings }: Cluster): string {
  return settings.etcdDeployment === 'kubeadm'
    ? 'tail -n 50 /var/log/pods/kube-system_etcd-*/etcd/*.log'
    : 'journalctl -u etcd -n 50 --no-pager';
}

/** A restore needs the members' real names, and without quorum etcd 3.5 does not list them. */
function guessedNames({ settings }: Cluster, { members }: LiveEtcd): string[] {
  if (!members.some(({ nameGuessed }) => nameGuessed)) return [];
  const source =
    settings.etcdDeployment === 'kubeadm'
      ? `--name in ${settings.manifestDir}/etcd.yaml`
      : 'ETCD_NAME and ETCD_INITIAL_CLUSTER in /etc/etcd.env';
  return [
    `The members’ names are guessed from the inventory: from etcd 3.5 \`member list\` needs quorum. Before you use one, read ${source} on a surviving host.`,
  ];
}

/** Only where the evidence tells the living from the dead. */
function recovery({ settings, etcdHosts }: Cluster, etcd: LiveEtcd): Change | undefined {
  const living = votersOf(etcd).filter(({ answers }) => answers);
  const from = living.find(({ host }) => etcdHosts.includes(host ?? ''))?.host;
  if (!from || settings.eventsCluster) return undefined;
  const dead = deadMembers(etcd).flatMap(({ host }) => host ?? []);
  const choice =
    living.length > 1
      ? ' Restart from the member with the highest raft index in `etcdctl endpoint status`.'
      : '';
  return {
    title: `Recover etcd from ${from}`,
    description: `etcd has lost its quorum. This rebuilds ${listed(dead)}. Where a machine is sound, delete its replacement and do not mark it as down: only its member is then made anew.${choice}`,
    unreachable: dead,
    operations: [{ recover: { from } }, ...dead.map((host) => ({ replace: { host, with: host } }))],
  };
}

function withoutQuorum(cluster: Cluster, etcd: LiveEtcd, dead: string[]): Incident {
  const { doNot, restore } = recoveryAdvice(cluster);
  const voters = votersOf(etcd).length;
  const answering = votersOf(etcd)
    .filter(({ answers }) => answers)
    .map(memberLabel);
  const who =
    answering.length > 0
      ? `${listed(answering)} still ${agree(answering, 'answers', 'answer')}.`
      : 'Without quorum even a live member fails the health check; `etcdctl endpoint status` shows which still answer.';
  const firstDead = deadMembers(etcd).find(({ host }) => host !== null)?.host ?? dead[0]!;
  return {
    dead,
    hasQuorum: false,
    quorum: `No. Quorum needs ${quorumOf(voters)} of ${voters}, so nothing can be written. Running pods go on. ${who}`,
    doNot: [doNot],
    next: {
      why: `Find out why etcd stopped on ${firstDead}. Reviving a member brings quorum back and loses no data.`,
      on: firstDead,
      command: logCommand(cluster),
    },
    afterwards: [
      'If kubectl can still write, the fault is in how etcdctl was called, such as its certificates.',
      `If no member comes back, copy ${cluster.settings.etcdDataDir} from each host before anything else. A restore loses all that was written since the snapshot.`,
      'Then plan a recovery, which writes each command.',
      `Only if you must work without a plan: ${restore}`,
      ...guessedNames(cluster, etcd),
    ],
    change: recovery(cluster, etcd),
  };
}

function hostOrProcess(cluster: Cluster, live: Live, label: string): string {
  const state = live.nodes.byHost.get(label)?.state;
  const look = `read \`${logCommand(cluster)}\` there. A full disk or an expired certificate is a repair, not a replacement.`;
  if (state === 'ready') return `The Node of ${label} is Ready, so only etcd has failed: ${look}`;
  const sign = state === 'silent' ? `The kubelet of ${label} has stopped reporting too. ` : '';
  return `${sign}If ${label} answers on SSH, ${look}`;
}

function remedy(dead: EtcdMemberReport[], fixes: Fixes): Incident['change'] {
  const [host, ...others] = dead.flatMap((member) => member.host ?? []);
  if (host === undefined) return fixes.matchMembers();
  return others.length === 0 ? fixes.rebuild(host) : undefined;
}

/** Not for a host whose kubelet has gone silent too: that machine is down. */
function repair(cluster: Cluster, live: Live, dead: string[]): Change | undefined {
  const silent = silentHosts(live);
  if (!dead.every((host) => cluster.etcdHosts.includes(host) && !silent.includes(host)))
    return undefined;
  return {
    title: `Repair etcd on ${listed(dead)}`,
    operations: dead.map((host) => ({ repair: { host } })),
  };
}

/** What someone needs first when a member is dead. Null where none is. */
export function describeIncident(cluster: Cluster, live: Live, fixes: Fixes): Incident | null {
  const { etcd } = live;
  const members = deadMembers(etcd);
  const dead = members.map(memberLabel);
  if (dead.length === 0) return null;
  const survivor = survivorOf(etcd);
  if (hasLostQuorum(etcd)) return withoutQuorum(cluster, etcd, dead);
  if (survivor === undefined) return null;

  const voters = votersOf(etcd).length;
  const healthy = votersThatAre(etcd, 'healthy').length;
  const others = votersOf(etcd)
    .filter((one) => !members.includes(one))
    .map(memberLabel);
  const tolerated = failuresTolerated(voters, healthy);
  const hasQuorum = healthy >= quorumOf(voters) ? true : null;
  const writes = etcd.alarms.length > 0 ? 'An alarm stops writes all the same.' : 'Writes work.';
  const repairing = repair(cluster, live, dead);
  const outlook =
    tolerated === 0
      ? 'One more failure is an outage.'
      : `It tolerates ${counted(tolerated, 'more failure')}.`;
  return {
    dead,
    hasQuorum,
    quorum: hasQuorum
      ? `Yes. ${healthy} of ${voters} healthy. ${writes} ${outlook}`
      : `Not known: only ${healthy} of ${voters} have been seen healthy. Give the output of \`etcdctl endpoint health --cluster\`.`,
    doNot: [
      `Do not restart ${others.join(' or ')}.`,
      `Do not run cluster.yml, and do not add a member, while ${listed(dead)} ${agree(dead, 'is', 'are')} still listed.`,
    ],
    next: {
      why: 'Take a snapshot from a survivor, and copy it off the host.',
      on: survivor,
      command: snapshotCommand(cluster, survivor),
    },
    afterwards: [
      ...dead.map((label) => hostOrProcess(cluster, live, label)),
      ...(repairing
        ? [
            'If the machine is sound and etcd will not start on its data, plan a repair. The Node stays.',
          ]
        : []),
      'If the machine is lost, power it off so that it cannot return.',
      ...(failuresTolerated(voters - dead.length) <= tolerated && hasQuorum
        ? [
            `You may stop here until a replacement is ready. Removal alone gains nothing: ${healthy} of ${voters} and ${healthy} of ${voters - dead.length} tolerate the same.`,
          ]
        : []),
      members.every(({ host }) => host === null)
        ? `Then remove ${listed(dead)} from etcd. The inventory does not list it, so nothing need replace it.`
        : `Then plan to replace ${listed(dead)}. The plan removes the dead member first.`,
    ],
    repair: repairing,
    change: remedy(members, fixes),
  };
}
