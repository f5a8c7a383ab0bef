// What a check must show at its place in the plan, and what its pass proves.
import { ETCD_PORTS } from '../inventory';
import {
  hostsMovedBy,
  type Action,
  type Cluster,
  type Expectation,
  type Listed,
  type Membership,
  type StepAction,
  type Verified,
} from '../model';
import type { World } from './world';

/** The one list that the commands print, if they print one and no other. */
export function listedBy(commands: readonly Action[]): Listed | undefined {
  const lists = commands.flatMap((one) => (one.type === 'read' && one.lists) || []);
  return lists.length === 1 ? lists[0] : undefined;
}

function membershipOf(listed: Listed): Membership {
  if (listed.of === 'nodes') return 'node';
  return listed.port === ETCD_PORTS.events.client ? 'eventsMember' : 'member';
}

export type NodeNamer = (host: string, inForce: Cluster) => string;

/** For an author who lists Nodes or members after changing them, and does not say what to expect. */
export function expectationAt(
  world: World,
  listed: Listed,
  doneSoFar: readonly StepAction[],
  nodeName: NodeNamer,
): Expectation | undefined {
  const what = membershipOf(listed);
  const moved = hostsMovedBy(doneSoFar, what);
  if (moved.length === 0) return undefined;
  if (listed.of === 'members') {
    const { members } = what === 'member' ? world.etcd : world.eventsEtcd;
    if (members.some(({ learner }) => learner)) return undefined;
    return {
      type: 'etcd-members',
      members: members.map(({ machine, state }) => ({
        host: machine.host,
        address: machine.peerAddress,
        ...(state === 'unstarted' && { mayBeUnstarted: true }),
      })),
    };
  }
  const isWhole = listed.names.length === 0;
  const namesOf = (test: (host: string) => boolean): string[] =>
    moved.filter(test).map((host) => nodeName(host, world.cluster));
  const ready = namesOf((host) => world.hasNode(host) && !world.wiped.has(host)).filter(
    (name) => isWhole || listed.names.includes(name),
  );
  const absent = isWhole ? namesOf((host) => !world.hasNode(host)) : [];
  const mayBeCordoned = namesOf((host) => world.cordoned.has(host));
  if (ready.length + absent.length === 0) return undefined;
  return { type: 'nodes', ready, absent, mayBeCordoned };
}

export interface Check {
  listed: Listed;
  expectation: Expectation;
  inForce: Cluster;
}

/** What a pass says of each host that the plan moves. */
export function verifiedBy(
  { listed, expectation, inForce }: Check,
  allActions: readonly StepAction[],
  names: { node: NodeNamer; peer(host: string, inForce: Cluster): string | null },
): Verified[] {
  const what = membershipOf(listed);
  const moving = hostsMovedBy(allActions, what);
  if (expectation.type === 'nodes' && listed.of === 'nodes') {
    const ready = new Set(expectation.ready);
    const absent = new Set(listed.names.length === 0 ? expectation.absent : []);
    return moving.flatMap((host): Verified[] => {
      const as = names.node(host, inForce);
      if (!ready.has(as) && !absent.has(as)) return [];
      return [{ host, what, is: ready.has(as) ? 'up' : 'absent', as }];
    });
  }
  if (expectation.type !== 'etcd-members' || listed.of !== 'members') return [];
  return moving.map((host): Verified => {
    const member = expectation.members.find((one) => one.host === host);
    if (!member) return { host, what, is: 'absent', as: names.peer(host, inForce) };
    return { host, what, is: member.mayBeUnstarted ? 'down' : 'up', as: member.address };
  });
}
