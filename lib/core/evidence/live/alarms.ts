import type { AlarmFact, Observation } from '../../model/evidence';
import { isBefore } from '../time';
import { ofKind } from './newest';

export interface Alarms {
  alarms: AlarmFact[];
  alarmsAt: string | undefined;
}

/** The newest alarm list, and the alarms that health and status have named since. */
export function alarmsIn(observations: readonly Observation[]): Alarms {
  const list = ofKind(observations, 'etcd-alarms').at(-1);
  const since = observations.filter(({ at }) => !list || !isBefore(at, list.at));
  const health = ofKind(since, 'etcd-health').findLast(({ items }) =>
    items.some(({ silent }) => !silent),
  );
  const status = ofKind(since, 'etcd-status').at(-1);
  const mentions = [
    ...(health?.items.map(({ error = '' }) => ({ text: error, at: health.at })) ?? []),
    ...(status?.items.map(({ errors }) => ({ text: errors.join(), at: status.at })) ?? []),
  ];
  const alarms = [...(list?.items ?? [])];
  let alarmsAt = list?.at;
  for (const { text, at } of mentions) {
    for (const [alarm] of text.matchAll(/NOSPACE|CORRUPT/g)) {
      if (alarms.some((one) => one.alarm === alarm)) continue;
      alarms.push({ alarm, member: null });
      alarmsAt = at;
    }
  }
  return { alarms, alarmsAt };
}
