import type { Asked } from '../../model';
import { refusal, type Situation, type Wish } from '../operation';

export function wishOfRepair({ host }: Asked<'repair'>, situation: Situation): Wish {
  const { etcdHosts } = situation.cluster;
  if (!etcdHosts.includes(host))
    throw refusal(situation, 'host', `${host} is no etcd host of the inventory.`);
  if (etcdHosts.length === 1)
    throw refusal(
      situation,
      'host',
      `${host} is the only member, so there is none to copy from. Use recover.`,
    );
  return { repairs: [host], summary: [`Repair the etcd member on ${host}.`] };
}
