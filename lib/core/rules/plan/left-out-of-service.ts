import { agree, AS_LISTED, listed, stateOf, type Trace } from '../../model';
import { changesNothing } from '../evidence/needs';
import type { PlanContext, PlanRule, Report } from '../rule';

function cordoned({ trace: { end }, live, state = AS_LISTED }: PlanContext): Report[] {
  const wasSo = (host: string): boolean =>
    live.nodes.byHost.get(host)?.cordoned === true && !stateOf(state, host).cordoned;
  const hosts = end.cordoned.filter((host) => !wasSo(host));
  if (hosts.length === 0) return [];
  const left = new Set(hosts);
  const { worker: workers } = end.holders;
  const isEveryWorker =
    workers.some((host) => left.has(host)) &&
    workers.every((host) => left.has(host) || end.down.has(host));
  const outcome = isEveryWorker ? ' No worker is left to run a pod.' : '';
  return [
    {
      severity: isEveryWorker ? 'block' : 'acknowledge',
      message: `${listed(hosts)} ${agree(hosts, 'is', 'are')} cordoned, and no step uncordons or removes ${agree(hosts, 'it', 'them')}.${outcome}`,
      fix: 'End with kubectl uncordon.',
      hosts,
    },
  ];
}

function idleMembers({ end }: Trace): Report[] {
  const hosts = [...new Set(end.idleMembers)];
  if (hosts.length === 0) return [];
  const message = `etcd on ${listed(hosts)} is left stopped, unstarted or a learner, so etcd ends tolerating fewer failures.`;
  const fix = 'End with the member started and voting, or remove it.';
  return [{ severity: 'acknowledge', message, fix, hosts }];
}

function otherLeftovers({ end }: Trace): Report[] {
  const away = (how: string): string[] =>
    end.unseen
      .filter((one) => one.how === how && end.cluster.rolesOf(one.host).length > 0)
      .map(({ host }) => host);
  const leftovers: [string[], string, string][] = [
    [
      away('reboot'),
      'No check shows that HOSTS came back from the reboot.',
      'End with kubectl get nodes, and etcdctl endpoint health for a member.',
    ],
    [
      away('power-off'),
      'HOSTS ends switched off, and still in the inventory.',
      'Add a manual step that powers it on, or remove it.',
    ],
    [end.stoppedApiServers, 'The API server on HOSTS is left stopped.', 'Move its manifest back.'],
    [
      end.withOldCertificates,
      'The control plane on HOSTS is not restarted, so it goes on with its old certificates.',
      'Restart its static pods after the renewal.',
    ],
  ];
  return leftovers
    .filter(([hosts]) => hosts.length > 0)
    .map(([hosts, says, fix]) => ({
      severity: 'acknowledge',
      message: says.replace('HOSTS', () => listed(hosts)),
      fix,
      hosts,
    }));
}

export const leftOutOfService: PlanRule = {
  id: 'left-out-of-service',
  title: 'What a step takes out of service, a later one brings back',
  severity: 'block',
  firesWhen:
    'A Node is left cordoned, a host is not seen back from a reboot, or a member or an API server is left stopped or on old certificates. It blocks where no worker is left to run a pod.',
  why: 'The change closes green, and the cluster stays weaker than its inventory says.',
  fix: 'Add the step that undoes it.',
  checkPlan(context) {
    const { trace } = context;
    return changesNothing(trace)
      ? 'not-applicable'
      : [...cordoned(context), ...idleMembers(trace), ...otherLeftovers(trace)];
  },
};
