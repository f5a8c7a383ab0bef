import type { EtcdMemberReport, ObservedMember } from '../../model';
import { addressOf } from '../endpoints';
import type { Live } from './index';
import { deadMembers, votersThatAre } from './members';

/** What the planner and the simulator take from the evidence. */
export interface StartingFacts {
  down: Set<string>;
  seenHealthy: Set<string>;
  observed: Map<string, ObservedMember>;
  strays: (ObservedMember & { running: boolean; learner: boolean })[];
  unjoined: Set<string>;
  /** The hosts whose Node was seen, and whether it was cordoned. */
  cordons: Map<string, boolean>;
  /** Nodes that match no host. */
  strangers: string[];
  withBarePods: Set<string>;
  /** The hosts whose Node was seen Ready, and that the author does not call down. */
  ready: Set<string>;
}

const hostsOf = (members: readonly EtcdMemberReport[]): string[] =>
  members.flatMap(({ host }) => host ?? []);

export function deadMemberHosts(live: Live): string[] {
  return hostsOf(deadMembers(live.etcd));
}

/** A kubelet that still reports, even NotReady, or a healthy member, shows that the machine is up. */
export function silentHosts({ nodes, etcd }: Live): string[] {
  const alive = new Set(
    hostsOf(etcd.members.filter(({ health, answers }) => health === 'healthy' || answers)),
  );
  const silent = [...nodes.byHost].filter(([, node]) => node.state === 'silent');
  return silent.map(([host]) => host).filter((host) => !alive.has(host));
}

function asObserved({ id, name, peerUrl }: EtcdMemberReport): ObservedMember {
  return { id: id!, name: name ?? '', peerAddress: addressOf(peerUrl!) };
}

export function startingFacts(live: Live, statedDown: readonly string[] = []): StartingFacts {
  const listed = live.etcd.members.filter(({ listedAt }) => listedAt !== null);
  // Health proves a quorum only together with the list of who votes.
  const { confirmedAt, unlisted } = live.etcd;
  const areVotersKnown =
    confirmedAt !== undefined && !live.isStale(confirmedAt) && unlisted.length === 0;
  const fresh = votersThatAre(live.etcd, 'healthy').filter(
    ({ healthAt }) => areVotersKnown && !live.isStale(healthAt),
  );
  return {
    down: new Set([...statedDown, ...deadMemberHosts(live), ...silentHosts(live)]),
    seenHealthy: new Set(hostsOf(fresh)),
    observed: new Map(
      listed.flatMap((one) => (one.host === null ? [] : [[one.host, asObserved(one)]])),
    ),
    strays: listed
      .filter(({ host }) => host === null)
      .map((one) => ({
        ...asObserved(one),
        running: one.health !== 'unhealthy',
        learner: one.learner === true,
      })),
    unjoined: new Set(live.etcd.unjoined),
    cordons: new Map([...live.nodes.byHost].map(([host, node]) => [host, node.cordoned])),
    strangers: live.nodes.strangers.map(({ name }) => name),
    withBarePods: new Set(live.withBarePods),
    ready: new Set(
      [...live.nodes.byHost].flatMap(([host, { state }]) =>
        state === 'ready' && !statedDown.includes(host) ? host : [],
      ),
    ),
  };
}
