import { listed, ROLE_GROUP, type Remedy, type Run, type TraceEventOf } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { atStep, eventsOf } from './trace-queries';

type Removal = TraceEventOf<'removal'>;
type Fault = [says: string, fix: string, hosts?: string[], remedy?: Remedy];

function strayFault(name: string, { cluster }: Run, context: PlanContext): Fault {
  if (cluster.view.groups.has(name) || /[*?~![]/.test(name)) {
    const says = `sets node to ${name}, a group or a pattern. Every host that it matches would be wiped.`;
    return [says, 'Name each host.'];
  }
  if (context.cluster.rolesOf(name).length > 0) {
    const says = `removes ${name}, which has already been dropped from the inventory. Ansible would only warn, and remove nothing.`;
    return [says, `Take ${name} out of the inventory after this step, not before.`, [name]];
  }
  const namesake = cluster.hosts.find((host) => {
    const { nodeName, address, sshHost } = cluster.machine(host);
    return [host.toLowerCase(), nodeName, address, sshHost].includes(name.toLowerCase());
  });
  const fix = namesake
    ? `Use the inventory’s name for it: ${namesake}.`
    : `Use a name from the inventory: ${listed(cluster.hosts)}.`;
  const says = `removes ${name}, which is not a cluster host in the inventory.`;
  if (namesake === undefined) return [says, fix, [name]];
  return [says, fix, [name], { type: 'rename-host', from: name, to: namesake }];
}

function removalFaults(removal: Removal, run: Run, context: PlanContext): Fault[] {
  const { pattern, targets, strays, members } = removal;
  const { release, roles } = run.cluster;
  if (pattern === undefined) {
    const harm =
      release.behaviour.removalWithoutNode === 'resets-workers'
        ? `On ${release.tag} that wipes every worker.`
        : 'Kubespray refuses to run.';
    return [[`runs remove-node.yml without node. ${harm}`, `Pass -e '{"node":"NAME"}'.`]];
  }

  const faults = strays.map((name) => strayFault(name, run, context));
  if (strays.length > 0) return faults;
  if (targets.length === 0) {
    faults.push([`removes ${pattern}, which its --limit leaves out.`, 'Run it with no --limit.']);
  }
  const led = (['control-plane', 'etcd'] as const).filter((role) =>
    targets.includes(roles[role][0]!),
  );
  if (led.length > 0) {
    const hosts = [...new Set(led.map((role) => roles[role][0]!))];
    faults.push([
      `removes ${listed(hosts)} while it stands first in ${listed(led.map((role) => ROLE_GROUP[role]))}. Kubespray runs kubectl and etcdctl there, and would wipe the host that it needs.`,
      'Move a surviving host to the front, and run cluster.yml, before the removal.',
      hosts,
    ]);
  }
  if (members.length > 1) {
    faults.push([
      `removes ${members.length} etcd members (${listed(members)}) in one run. They are removed at the same time with no retry, so one can stay behind on a wiped host.`,
      'Remove one etcd host in each run, and check the member list in between.',
      members,
    ]);
  }
  return faults;
}

function resetFaults({ invocation, cluster, inLimit }: Run): Fault[] {
  if (!cluster.hosts.every(inLimit)) return [];
  const how = invocation.limit === undefined ? 'no --limit' : 'a --limit that covers every host';
  const says = `runs reset.yml with ${how}. That destroys the whole cluster: all ${cluster.hosts.length} hosts.`;
  return [[says, 'Pass --limit with the one host to wipe, or use remove-node.yml.']];
}

function lookupFault({ host, reason }: TraceEventOf<'member-not-found'>): Fault {
  return [
    `would fail to find the etcd member of ${host}: ${reason}.`,
    'Set ip on the host or pass its etcd_peer_url where the release reads it. Otherwise use etcdctl member remove, reset.yml with --limit, and kubectl delete node.',
    [host],
  ];
}

function absentNode({ step, name, host }: TraceEventOf<'no-such-node'>): Report {
  const [why, fix] =
    host === undefined
      ? [
          'no host in the inventory goes by that name',
          'Use the Node’s name: kube_override_hostname, or else the inventory’s.',
        ]
      : [
          'there is no such Node at that point',
          'Move the command to where the Node exists, or delete it.',
        ];
  return atStep(step, `acts on the Node ${name}, and ${why}.`, { severity: 'acknowledge', fix });
}

export const removalTarget: PlanRule = {
  id: 'removal-target',
  title: 'A removal names exactly the hosts that may go',
  severity: 'block',
  firesWhen:
    '`node` is missing, unknown, a group, already dropped from the inventory, first in its group, or names two etcd hosts; its etcd member would not be found; `kubectl` names a Node that is not there; or `reset.yml` has no limit.',
  why: '`node` is a host pattern. A typo removes nothing and ends green, a group wipes the group, and on older releases no value at all wipes every worker.',
  fix: 'Name one host by its inventory name, while it is still in the inventory and not first in a group.',
  upstream: ['playbooks/remove_node.yml', 'roles/remove-node/remove-etcd-node/tasks/main.yml'],
  checkPlan(context) {
    const { trace } = context;
    const runs = trace.runs.filter(
      ({ playbook }) => playbook === 'remove-node' || playbook === 'reset',
    );
    // A Node that the inventory forgot is there all the same.
    const strangers = new Set(context.live.nodes.strangers.map(({ name }) => name));
    const absent = eventsOf(trace, 'no-such-node')
      .filter(({ name }) => !strangers.has(name))
      .map(absentNode);
    if (runs.length + absent.length === 0) return 'not-applicable';
    const removals = new Map(eventsOf(trace, 'removal').map((event) => [event.run, event]));
    const toReport = (step: Run['step'], [says, fix, hosts, remedy]: Fault): Report =>
      atStep(step, says, { severity: 'block', fix, hosts, remedy });

    const ofRuns = runs.flatMap((run) => {
      const removal = removals.get(run);
      const faults = removal ? removalFaults(removal, run, context) : [];
      return (run.playbook === 'reset' ? resetFaults(run) : faults).map((fault) =>
        toReport(run.step, fault),
      );
    });
    const lookups = eventsOf(trace, 'member-not-found').filter(
      ({ outcome }) => outcome === 'fails',
    );
    return [
      ...ofRuns,
      ...absent,
      ...lookups.map((event) => toReport(event.step, lookupFault(event))),
    ];
  },
};
