import {
  hasLostQuorum,
  memberLabel,
  votersOf,
  votersThatAre,
  type Live,
  type LiveEtcd,
} from '../../evidence';
import { failuresTolerated, quorumOf } from '../../inventory';
import { counted, listed, type EtcdReport } from '../../model';

type Standing = Pick<EtcdReport, 'state' | 'headline'>;

/** Why what was seen of the members' health cannot be taken for the cluster's. */
function doubtAbout(etcd: LiveEtcd): string | undefined {
  const { members, listedAt, unlisted, failure } = etcd;
  if (unlisted.length > 0) {
    const labels = unlisted.map(
      ({ address, healthy }) => address + (healthy ? '' : ' (unhealthy)'),
    );
    return `etcd also names ${listed(labels)}, which the ${listedAt ? 'member list' : 'inventory'} lacks`;
  }
  if (members.every(({ host, health }) => host === null && health !== 'unhealthy')) {
    return 'no member matches a host of the inventory';
  }
  const voters = votersOf(etcd);
  if (voters.some(({ health }) => health === 'healthy')) return undefined;
  if (failure !== undefined) return `the newest look failed (${failure})`;
  const isCancelled = voters.every(({ health, healthAt }) => health === 'unknown' && healthAt);
  return isCancelled ? 'the newest look does not say which member answered' : undefined;
}

function toleratedNow(etcd: LiveEtcd): number | null {
  const voters = votersOf(etcd).length;
  const unhealthy = votersThatAre(etcd, 'unhealthy').length;
  const atBest = failuresTolerated(voters, voters - unhealthy);
  // Members whose health is unknown cannot make it better than none.
  if (unhealthy > 0 && atBest === 0) return 0;
  const isKnown = votersThatAre(etcd, 'unknown').length === 0 && doubtAbout(etcd) === undefined;
  return isKnown ? atBest : null;
}

function standing(etcd: LiveEtcd): Standing {
  const voters = votersOf(etcd).length;
  const healthy = votersThatAre(etcd, 'healthy').length;
  const unknown = votersThatAre(etcd, 'unknown').map(memberLabel);
  const count = `${healthy} of ${voters} healthy`;
  if (voters === 0) return { state: 'unknown', headline: 'The inventory names no etcd member' };
  if (hasLostQuorum(etcd)) {
    return { state: 'lost', headline: `${count}: quorum needs ${quorumOf(voters)} and is lost` };
  }
  if (etcd.alarms.length > 0) {
    const alarms = listed([...new Set(etcd.alarms.map(({ alarm }) => alarm))]);
    const seen = unknown.length === voters ? 'Health is not known, and' : `${count}, but`;
    return { state: 'alarm', headline: `${seen} the ${alarms} alarm stops writes` };
  }
  const doubt = doubtAbout(etcd);
  if (doubt !== undefined) return { state: 'unknown', headline: `Health not known: ${doubt}` };
  if (unknown.length === voters) {
    const tolerated = counted(failuresTolerated(voters), 'failure');
    return {
      state: 'unknown',
      headline: `Health not seen: with ${voters} of ${voters} healthy, etcd would tolerate ${tolerated}`,
    };
  }
  if (unknown.length > 0) {
    const seen = healthy > 0 ? count : `${voters - unknown.length} of ${voters} unhealthy`;
    return {
      state: 'unknown',
      headline: `${seen}: the health of ${listed(unknown)} has not been seen`,
    };
  }

  const tolerated = failuresTolerated(voters, healthy);
  const more = healthy < voters ? 'more ' : '';
  const outlook =
    tolerated === 0
      ? `one ${more}failure is an outage`
      : `it tolerates ${counted(tolerated, `${more}failure`)}`;
  if (etcd.listedAt === undefined && healthy === voters) {
    return {
      state: 'unknown',
      headline: `${count}, if the inventory names every member: the member list has not been seen`,
    };
  }
  const state = healthy === voters ? 'healthy' : tolerated > 0 ? 'degraded' : 'at-risk';
  return { state, headline: `${count}: ${outlook}` };
}

export function etcdReport(live: Live, etcd: LiveEtcd): EtcdReport {
  const { members, listedAt, alarms, alarmsAt } = etcd;
  const voters = votersOf(etcd).length;
  const nameOf = (id: string | null): string | null => {
    const member = id === null ? undefined : members.find((one) => one.id === id);
    return member ? memberLabel(member) : id;
  };
  return {
    clusterId: live.ids[etcd.which] ?? null,
    members,
    listedAt: listedAt ?? null,
    quorum: quorumOf(voters),
    tolerated: failuresTolerated(voters),
    toleratedNow: toleratedNow(etcd),
    healthy: votersThatAre(etcd, 'healthy').length,
    ...standing(etcd),
    stale: [etcd.confirmedAt, ...members.map(({ healthAt }) => healthAt)].some(live.isStale),
    alarms: alarmsAt
      ? alarms.map(({ alarm, member }) => ({ alarm, member: nameOf(member) }))
      : null,
    alarmsAt: alarmsAt ?? null,
  };
}
