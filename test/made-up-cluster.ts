// A cluster that does what each step's actions say, and prints what its checks ask for.
import { ETCD_PORTS } from '../lib/core/inventory';
import { addressOf } from './plans';
import { healthTable, memberList } from './run-output';

const NODE_ROLES = ['control-plane', 'worker'];

export function madeUpCluster({ topology: { before }, hosts, timeline }, hasEvents) {
  const members = () => new Map(timeline[0].voters.map((host) => [host, 'up']));
  const nodes = NODE_ROLES.flatMap((role) => before[role]);
  const dead = new Set(hosts.down);
  const cluster = {
    node: new Map(nodes.map((host) => [host, dead.has(host) ? 'down' : 'up'])),
    member: members(),
    eventsMember: hasEvents ? members() : new Map(),
    cordoned: new Set(),

    /** Host by host, as a step that fails may have done any first part of its work. */
    workOf: ({ actions = [] }) =>
      actions.flatMap(({ hosts = [], ...action }) => hosts.map((host) => ({ ...action, host }))),

    do({ type, what, host }, presence = 'up') {
      if (type === 'join') cluster[what].set(host, presence);
      if (type === 'join') dead.delete(host);
      if (type === 'leave') cluster[what].delete(host);
      if (type === 'wipe' && cluster.node.has(host)) cluster.node.set(host, 'down');
      if (type === 'drain' || type === 'cordon') cluster.cordoned.add(host);
      if (type === 'uncordon' || !cluster.node.has(host)) cluster.cordoned.delete(host);
    },

    /** Undefined for a check that is not about who is in the cluster. */
    outputOf({ expectation, command }) {
      const isEvents = command?.includes(`:${ETCD_PORTS.events.client}`);
      const ports = ETCD_PORTS[isEvents ? 'events' : 'main'];
      const members = [...cluster[isEvents ? 'eventsMember' : 'member']].map(([host, is]) => ({
        host,
        address: addressOf(host),
        unstarted: is === 'down',
        error: dead.has(host) ? 'context deadline exceeded' : undefined,
      }));
      if (expectation?.type === 'etcd-members') return memberList(members, ports);
      if (expectation?.type === 'etcd-health')
        return healthTable(
          members.filter(({ unstarted }) => !unstarted),
          ports,
        );
      if (expectation?.type !== 'nodes') return undefined;
      const row = ([host, presence]) => {
        const status = `${presence === 'up' ? '' : 'Not'}Ready${cluster.cordoned.has(host) ? ',SchedulingDisabled' : ''}`;
        return `${host.padEnd(8)}${status.padEnd(30)}<none>   4d    v${expectation.version ?? '1.34.3'}\n`;
      };
      const head = `${'NAME'.padEnd(8)}${'STATUS'.padEnd(30)}ROLES    AGE   VERSION\n`;
      return `${head}${[...cluster.node].map(row).join('')}end of output\n`;
    },
  };
  return cluster;
}
