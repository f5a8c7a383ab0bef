import type { EtcdClusterName } from '../../inventory';
import { counted, listed, type Addressed, type Machine } from '../../model';
import { sh } from '../../shell';
import { onHosts, type Drafting } from '../shared/drafting';
import { etcdctl } from '../shared/tools';

function addressed({ host, peerAddress }: Machine): Addressed {
  return { host, address: peerAddress };
}

function withAddresses(members: readonly Machine[]): string {
  return members
    .map((one) => (one.peerAddress ? `${one.host} (${one.peerAddress})` : one.host))
    .join(', ');
}

function clustersOf(draft: Drafting): { which: EtcdClusterName; name: string }[] {
  const main = { which: 'main', name: 'etcd' } as const;
  const events = { which: 'events', name: 'events etcd' } as const;
  return draft.cluster.settings.eventsCluster ? [main, events] : [main];
}

export function checkEtcdMembers(draft: Drafting): void {
  const { etcdHost, cluster } = draft;
  const isFirstLook = draft.phase === 'pre-check';
  for (const { which, name } of clustersOf(draft)) {
    const members = draft.membersOf(which);
    const unstarted = members
      .map(({ host }) => host)
      .filter((one) => draft.isUnstarted(one, which));
    const except = unstarted.length > 0 ? ` (${listed(unstarted)} need not be)` : '';
    draft.check(
      {
        task: 'members',
        about: which,
        title: `Check that ${name} has ${counted(members.length, 'member')}`,
        where: onHosts(etcdHost),
        why: isFirstLook
          ? 'The plan assumes that the live members are those of the inventory. Compare peer addresses, not names.'
          : 'Kubespray can skip a join or a removal and still end green. Compare peer addresses, not names.',
        expected: `Exactly ${withAddresses(members)}; each "started"${except}, and none a learner.`,
        onFailure: isFirstLook
          ? 'Stop. If the members or their addresses differ from the inventory, correct it (set ip on each etcd host) and plan again.'
          : 'Stop, and change no other member. Start a member that is unstarted; remove one that is left over with etcdctl member remove.',
      },
      sh`${etcdctl(cluster, etcdHost, which)} member list -w table`,
      {
        type: 'etcd-members',
        members: members.map((one) => ({
          ...addressed(one),
          ...(unstarted.includes(one.host) && { mayBeUnstarted: true }),
        })),
      },
    );
  }
}

export function checkEtcdHealth(draft: Drafting): void {
  const { etcdHost, cluster } = draft;
  for (const { which, name } of clustersOf(draft)) {
    const isDown = ({ host }: Machine): boolean =>
      draft.down.has(host) ||
      draft.isUnstarted(host, which) ||
      (which === 'main' && draft.ailing.has(host));
    const up = draft.membersOf(which).filter((member) => !isDown(member));
    const down = draft.membersOf(which).filter(isDown);
    const names = listed(down.map(({ host }) => host));
    const except = down.length > 0 ? ` An error about ${names} is expected.` : '';
    draft.check(
      {
        task: 'health',
        about: which,
        title: `Check that ${counted(up.length, `${name} member`)} ${up.length === 1 ? 'is' : 'are'} healthy`,
        where: onHosts(etcdHost),
        why: 'A dead member still shows as "started" in the member list, and one that never started is missing from this output. Count the rows.',
        expected: `A row with health "true" for each of ${withAddresses(up)}, and no other.${except}`,
        onFailure: 'Stop. Restart nothing and change no member until the others are healthy again.',
      },
      sh`${etcdctl(cluster, etcdHost, which)} endpoint health --cluster -w table`,
      {
        type: 'etcd-health',
        members: up.map(addressed),
        ...(down.length > 0 && { down: down.map(addressed) }),
      },
    );
  }
}

export function checkEtcdAlarms(draft: Drafting): void {
  draft.check(
    {
      task: 'alarms',
      title: 'Check that etcd has no alarm',
      where: onHosts(draft.etcdHost),
      why: 'A NOSPACE or CORRUPT alarm stops writes, and a new member would inherit it.',
      expected: 'No alarm is listed.',
      onFailure: 'Stop, and clear the cause of the alarm first.',
    },
    sh`${etcdctl(draft.cluster, draft.etcdHost)} alarm list`,
    { type: 'empty' },
  );
}
