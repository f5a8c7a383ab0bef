import type { Asked } from '../../model';
import { refusal, type Situation, type Wish } from '../operation';

export function wishOfRecover(recovery: Asked<'recover'>, situation: Situation): Wish {
  const { from, snapshot } = recovery;
  const { etcdHosts, settings } = situation.cluster;
  if (!etcdHosts.includes(from))
    throw refusal(situation, 'from', `${from} is no etcd host of the inventory.`);
  if (situation.down.has(from))
    throw refusal(situation, 'from', `${from} is down. Name an etcd host that answers.`);
  if (settings.eventsCluster)
    throw refusal(
      situation,
      'from',
      'A recovery is not planned for a cluster with a separate events etcd.',
    );
  return {
    recovery,
    summary: [`Restart etcd on ${from} alone, from ${snapshot ?? 'its own data'}.`],
  };
}
