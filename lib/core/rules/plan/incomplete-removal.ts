import { isNode } from '../../inventory';
import { agree, counted, listed, type Mismatch, type Trace } from '../../model';
import type { PlanRule, Report } from '../rule';
import {
  atStep,
  eventsOf,
  grouped,
  HOLDER_FIX,
  HOLDER_NAME,
  hostsIn,
  placeOf,
} from './trace-queries';

function block(message: string, fix: string, hosts: string[]): Report {
  return { severity: 'block', message, fix, hosts };
}

function leftoverMembers(trace: Trace): Report[] {
  const { cluster, holders, wiped, exits, eventsMembers } = trace.end;
  const rejoined = new Set(eventsOf(trace, 'joined').map(({ host }) => host));
  const hasLeft = (host: string): boolean =>
    !cluster.etcdHosts.includes(host) ||
    wiped.has(host) ||
    (exits.some((exit) => exit.host === host) && !rejoined.has(host));
  const skipped = eventsOf(trace, 'member-not-found');

  const main = holders.etcd.filter(hasLeft).map((host) => {
    const miss = skipped.find((event) => event.host === host);
    const how = miss
      ? ` In step ${miss.step.number} remove-node.yml does not remove it: ${miss.reason}.`
      : '';
    return block(
      `${host} leaves but stays an etcd member, so it still counts towards the quorum of ${counted(holders.etcd.length, 'member')}.${how}`,
      `Remove ${host} with remove-node.yml while it is in the inventory, or with etcdctl member remove.`,
      [host],
    );
  });
  const stillListed = eventsMembers.filter((host) => hasLeft(host) || !holders.etcd.includes(host));
  const events = stillListed.map((host) =>
    block(
      `${host} leaves but stays a member of the events etcd cluster. Kubespray never removes it there.`,
      'Run etcdctl member remove against port 2383 before the host is wiped.',
      [host],
    ),
  );
  const met = hostsIn(eventsOf(trace, 'stale-events-member')).filter(
    (host) => !stillListed.includes(host),
  );
  const stale = met.map((host) =>
    block(
      `${host} is wiped while still a member of the events etcd cluster, and cannot come back there with empty data.`,
      'Run etcdctl member remove against port 2383 before the host is wiped.',
      [host],
    ),
  );
  return [...main, ...events, ...stale];
}

function leftoverNodes({ end }: Trace): Report[] {
  const { cluster, holders, wiped } = end;
  const nodes = new Set([...holders['control-plane'], ...holders.worker, ...holders['calico-rr']]);
  const hosts = [...nodes].filter((host) => wiped.has(host) || !isNode(cluster, host));
  if (hosts.length === 0) return [];
  const message = `${listed(hosts)} ${agree(hosts, 'leaves but stays a Node', 'leave but stay Nodes')} in the cluster.`;
  return [block(message, 'Run remove-node.yml before taking a host out of the inventory.', hosts)];
}

function leftoverAddresses({ holder, hosts, stale }: Mismatch, trace: Trace): Report {
  const place = placeOf(holder, hosts);
  const allDown = hosts.length > 0 && hosts.every((host) => trace.end.down.has(host));
  return {
    severity: allDown ? 'acknowledge' : 'block',
    message: `The address of ${listed(stale)} is left in ${place}${allDown ? ', which cannot be updated while down' : ''}.`,
    fix: allDown ? `Run cluster.yml when ${listed(hosts)} is back.` : HOLDER_FIX[holder],
    hosts: stale,
  };
}

function brokenOnTheWay(trace: Trace): Report[] {
  const misdirected = eventsOf(trace, 'misdirected-join').filter(({ isDown }) => !isDown);
  const joins = grouped(misdirected, ({ holder }) => holder).map(([{ step, holder, to }]) =>
    atStep(
      step,
      `joins a host while ${HOLDER_NAME[holder]} still names ${to}, which has left. The join would fail.`,
      {
        severity: 'block',
        fix: `${HOLDER_FIX[holder]} Do it before step ${step.number}.`,
        hosts: [to],
      },
    ),
  );
  const cutOff = eventsOf(trace, 'cut-off').map(({ step, holder, hosts }) => {
    const lost = holder === 'kube-apiserver.yaml' ? 'etcd' : 'the API';
    const place = placeOf(holder, hosts);
    return atStep(step, `leaves no running host in ${place}, which cuts it off from ${lost}.`, {
      severity: 'block',
      fix: `${HOLDER_FIX[holder]} Do it before step ${step.number}.`,
      hosts,
    });
  });
  const readdressed = grouped(eventsOf(trace, 'readdressed'), ({ host }) => host).map(
    ([{ step, host, from, to }]) =>
      atStep(
        step,
        `moves ${host} from ${from} to ${to} while the cluster still knows it at the old address.`,
        {
          severity: 'block',
          fix: `Remove ${host} first, while the inventory gives its old address.`,
          hosts: [host],
        },
      ),
  );
  const foreign = eventsOf(trace, 'foreign-address').map(({ step, holder, address }) =>
    atStep(
      step,
      `writes ${address} into ${HOLDER_NAME[holder]}, and no control plane or etcd member has that address.`,
      {
        severity: 'block',
        fix: 'Correct the address. If it is a balancer’s, name it in loadbalancer_apiserver.',
      },
    ),
  );
  return [...foreign, ...joins, ...cutOff, ...readdressed];
}

export const incompleteRemoval: PlanRule = {
  id: 'incomplete-removal',
  title: 'A removed host leaves nothing behind',
  severity: 'block',
  firesWhen:
    'A removed host is left behind as an etcd member, a Node, or an address in someone’s configuration.',
  why: '`remove-node.yml` touches no other host and no ConfigMap, and `kubectl delete node` touches no etcd member. What is left costs a vote in the quorum, or breaks the next join.',
  fix: 'Remove the member and the Node, run `cluster.yml`, then update `--etcd-servers`, `cluster-info` and `kubeadm-config`.',
  upstream: ['playbooks/remove_node.yml', 'roles/kubernetes/control-plane/tasks/kubeadm-setup.yml'],
  checkPlan({ trace }) {
    // A member that etcd refused has not left. `etcd-quorum` tells why it never came.
    const refused = hostsIn(eventsOf(trace, 'refused').filter(({ change }) => change === 'add'));
    const stale = trace.end.mismatches
      .map((one) => ({ ...one, stale: one.stale.filter((host) => !refused.includes(host)) }))
      .filter((mismatch) => mismatch.stale.length > 0);
    const reports = [
      ...brokenOnTheWay(trace),
      ...leftoverMembers(trace),
      ...leftoverNodes(trace),
      ...stale.map((mismatch) => leftoverAddresses(mismatch, trace)),
    ];
    return reports.length + trace.end.exits.length === 0 ? 'not-applicable' : reports;
  },
};
