import { agree, listed, type Trace } from '../../model';
import { changesNothing } from '../evidence/needs';
import type { PlanRule, Report } from '../rule';

function cordoned({ end }: Trace): Report[] {
  const hosts = end.cordoned;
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

export const leftOutOfService: PlanRule = {
  id: 'left-out-of-service',
  title: 'What a step takes out of service, a later one brings back',
  severity: 'block',
  firesWhen:
    'A Node is left cordoned, or an etcd member stopped or unstarted. It blocks where no worker is left to run a pod.',
  why: 'The change closes green, and the cluster stays weaker than its inventory says.',
  fix: 'Add the step that undoes it.',
  checkPlan({ trace }) {
    return changesNothing(trace) ? 'not-applicable' : [...cordoned(trace), ...idleMembers(trace)];
  },
};
