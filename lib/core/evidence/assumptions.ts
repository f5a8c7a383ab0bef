import { agree, listed, type Drift } from '../model';
import type { Live } from './live';
import { memberLabel, votersThatAre } from './live/members';
import { oldest } from './live/newest';
import { deadMemberHosts, silentHosts } from './live/starting-facts';
import { timeText } from './time';

const areDown = (hosts: readonly string[]): string =>
  `${listed(hosts)} ${agree(hosts, 'is', 'are')} down`;

function membership({ etcd, nodes }: Live, drift: readonly Drift[]): string[] {
  if (etcd.listedAt === undefined && !nodes.complete) {
    return ['The running cluster has exactly the inventory’s hosts, under the same names.'];
  }
  const verdict = (word: RegExp): string =>
    drift.some(({ type }) => word.test(type))
      ? 'differ from the inventory, as the findings say'
      : 'match the inventory';
  return [
    etcd.confirmedAt === undefined
      ? 'Not seen: that the etcd members are the inventory’s.'
      : `Seen at ${timeText(etcd.confirmedAt)}: the etcd members ${verdict(/member|learner/)}.`,
    nodes.complete
      ? `Seen at ${timeText(nodes.at!)}: the Nodes ${verdict(/node/)}.`
      : 'Not seen: that the Nodes are the inventory’s, under the same names.',
  ];
}

function health(live: Live, stated: readonly string[]): string[] {
  const healthy = votersThatAre(live.etcd, 'healthy');
  const dead = deadMemberHosts(live).filter((host) => !stated.includes(host));
  const silent = silentHosts(live).filter((host) => !stated.includes(host) && !dead.includes(host));
  const ready = live.nodes.items.filter(({ state }) => state === 'ready').length;
  const seen = [
    healthy.length > 0 &&
      `Seen at ${timeText(oldest(healthy.map(({ healthAt }) => healthAt))!)}: etcd is healthy on ${listed(healthy.map(memberLabel))}.`,
    ready > 0 &&
      `Seen at ${timeText(live.nodes.at!)}: ${ready} of ${live.nodes.items.length} listed Nodes are Ready.`,
    dead.length > 0 && `${areDown(dead)}, judging by etcd’s health; SSH was not tried.`,
    silent.length > 0 &&
      `${areDown(silent)}, judging by a kubelet that has stopped reporting; SSH was not tried.`,
  ].filter((sentence) => sentence !== false);
  if (seen.length === 0) {
    return [
      stated.length > 0
        ? `${areDown(stated)}, as the author states, and every other host is up.`
        : 'Every host is up and healthy.',
    ];
  }
  return [
    ...seen,
    ...(stated.length > 0 ? [`${areDown(stated)}, as the author states.`] : []),
    'Every host that is not named as down is up and answers on SSH, and nothing has changed since the evidence was taken.',
  ];
}

/** What a plan saw of the running cluster, and what it takes for granted. */
export function seenAndAssumed(
  live: Live,
  drift: readonly Drift[],
  statedDown: readonly string[],
): string[] {
  return [...membership(live, drift), ...health(live, statedDown)];
}
