import { recoveryAdvice } from '../../inventory';
import { listed } from '../../model';
import { nothingToUndo } from '../shared/backout';
import type { Drafting } from '../shared/drafting';

/** With quorum lost no membership command can work, so the plan holds none that could be pasted. */
export function describeRecovery(draft: Drafting): void {
  const survivors = draft.upHosts(draft.members);
  const advice = recoveryAdvice(draft.cluster);
  const common = { backout: nothingToUndo('None.'), onFailure: 'Go on to the next step.' };
  draft.phase = 'change';
  draft.decide('etcd has lost quorum, so this is a recovery and no node operation is planned.');
  draft.manual({
    ...common,
    task: 'recovery',
    about: 'revive',
    title: 'Try to bring a dead etcd member back',
    why: `${advice.doNot} One more running member may restore quorum with no loss of data: look for a full disk, an expired certificate or a stopped service.`,
    expected: 'Writes work again. Then plan this change anew.',
    estimatedMinutes: 30,
  });
  draft.manual({
    ...common,
    task: 'recovery',
    about: 'copy',
    title: 'Copy the etcd data off the cluster',
    why: `A restore replaces ${draft.cluster.settings.etcdDataDir}. Copy it from ${listed(survivors) || 'any disk that can still be read'}, and find the newest off-host snapshot.`,
    expected: 'You hold a copy, and can state how much data a restore would lose.',
    onFailure: 'Do not restore without a copy.',
    estimatedMinutes: 15,
  });
  draft.manual({
    ...common,
    task: 'recovery',
    about: 'restore',
    title: 'Restore etcd from the snapshot',
    why: `Plan it as a recover operation, which writes each command. By hand: ${advice.restore}`,
    expected: 'etcd accepts writes. Import the inventory as it then stands and plan again.',
    onFailure: 'Start again from the copy.',
    estimatedMinutes: 60,
  });
}
