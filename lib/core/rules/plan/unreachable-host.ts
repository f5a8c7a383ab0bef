import { agree, listed, type DownNeed, type Run, type Trace } from '../../model';
import type { PlanRule, Report } from '../rule';
import {
  atStep,
  eventsOf,
  fileOf,
  grouped,
  HOLDER_FIX,
  HOLDER_NAME,
  hostsIn,
} from './trace-queries';

const NEED: Record<DownNeed['because'], Pick<Report, 'fix' | 'remedy'> & { because: string }> = {
  'in-play': {
    because: 'One unreachable host aborts the whole run',
    fix: "Remove it first, with reset_nodes false and allow_ungraceful_removal true, or leave it out with --limit='!NAME'.",
    remedy: { type: 'leave-out-hosts' },
  },
  delegate: {
    because: 'It stands first in its group, so tasks run on it whatever the limit',
    fix: 'Repair it, or remove or replace it in this change so that a survivor moves to the front.',
  },
  'etcd-health': {
    because: 'The etcd role waits until every member is healthy, whatever the limit',
    fix: 'Repair the member, or remove or replace it first.',
  },
  'ready-count': {
    because: 'On this release the run waits until every control plane in the inventory is Ready',
    fix: 'Repair it, or remove or replace it first.',
  },
};

const UNGRACEFULLY = { reset_nodes: false, allow_ungraceful_removal: true };
const DOWN_REMOVAL = {
  fix: `Pass -e '${JSON.stringify(UNGRACEFULLY)}' for a host that is down.`,
  remedy: { type: 'pass-variables', vars: UNGRACEFULLY },
} as const;

function removes(trace: Trace, run: Run, hosts: readonly string[]): boolean {
  const removal = eventsOf(trace, 'removal').find((event) => event.run === run);
  return hosts.every((host) => removal?.targets.includes(host));
}

function needsOfRuns(trace: Trace): Report[] {
  const needs = trace.runs.flatMap((run) => run.downNeeds.map((need) => ({ ...need, run })));
  const firstNeeds = grouped(needs, ({ host }) => host).map(([first]) => first);
  return grouped(firstNeeds, ({ run, because }) => `${run.step.id} ${because}`).map((group) => {
    const [{ run, because }] = group;
    const hosts = hostsIn(group);
    const says = `runs ${fileOf(run)}, which needs ${listed(hosts)}, and ${agree(hosts, 'that host is', 'those hosts are')} down. ${NEED[because].because}.`;
    const { fix, remedy } =
      because === 'in-play' && removes(trace, run, hosts) ? DOWN_REMOVAL : NEED[because];
    return atStep(run.step, says, { severity: 'block', fix, remedy, hosts });
  });
}

export const unreachableHost: PlanRule = {
  id: 'unreachable-host',
  title: 'No step needs a host that is down',
  severity: 'block',
  firesWhen: 'A play or a command needs a host that is down, or has been wiped.',
  why: 'Every playbook starts by bootstrapping all hosts and treats any error as fatal. Some tasks run on the first control plane or etcd host even outside the limit.',
  fix: 'Remove the dead host first, or leave it out of the run.',
  upstream: ['playbooks/facts.yml', 'roles/etcd/tasks/configure.yml'],
  checkPlan({ trace, down }) {
    const misplaced = [
      ...eventsOf(trace, 'runs-on-down-host'),
      ...eventsOf(trace, 'runs-on-wiped-host'),
    ];
    const misdirected = eventsOf(trace, 'misdirected-join').filter(({ isDown }) => isDown);
    const reports = [
      ...needsOfRuns(trace),
      ...grouped(misplaced, ({ hosts }) => hosts.join()).map(([{ step, hosts, type }]) =>
        atStep(
          step,
          `runs on ${listed(hosts)}, which is ${type === 'runs-on-down-host' ? 'down' : 'wiped by then'}.`,
          {
            severity: 'block',
            fix: 'Run it on a host that is up and stays.',
            hosts,
          },
        ),
      ),
      ...grouped(misdirected, ({ holder }) => holder).map(([{ step, holder, to }]) =>
        atStep(step, `joins a host while ${HOLDER_NAME[holder]} names ${to}, which is down.`, {
          severity: 'block',
          fix: HOLDER_FIX[holder],
          hosts: [to],
        }),
      ),
      ...eventsOf(trace, 'stalled-drain').map(({ step, hosts }) =>
        atStep(
          step,
          `drains ${listed(hosts)}, which is down. Its pods never finish, so the removal would fail.`,
          {
            severity: 'block',
            ...DOWN_REMOVAL,
            hosts,
          },
        ),
      ),
    ];
    return reports.length + down.size === 0 ? 'not-applicable' : reports;
  },
};
