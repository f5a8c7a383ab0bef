import { timeText } from '../../evidence';
import { listed, type RecapRow } from '../../model';
import { grouped, hostsIn } from '../plan/trace-queries';
import type { PlanRule, Report } from '../rule';

const FAULTS = {
  unreachable: {
    says: 'unreachable, and a plan takes every host that is not named as down to answer. One that does not aborts the whole playbook',
    fix: 'Try SSH. If the host is down, list it under `unreachable`; if it is back, give a newer recap.',
  },
  failed: {
    says: 'failed, so the host may be half configured, and the next run may stop at the same task',
    fix: 'Fix what failed and finish that run first, then give its recap.',
  },
};

function faultOf({ unreachable, failed }: RecapRow): keyof typeof FAULTS | undefined {
  if (unreachable > 0) return 'unreachable';
  return failed > 0 ? 'failed' : undefined;
}

export const failedRun: PlanRule = {
  id: 'failed-run',
  title: 'The last recap shows no host unreachable or failed',
  severity: 'acknowledge',
  firesWhen:
    'The newest Ansible recap of a host shows it unreachable or failed, and the change does not take it for down. An old recap, or a host that no step reaches, gives a note.',
  why: 'Every playbook starts on all hosts and treats any error as fatal. A Node can be Ready while SSH to it is broken.',
  fix: 'Repair the host, or list it under `unreachable`.',
  upstream: ['playbooks/facts.yml'],
  checkPlan({ live, down, cluster, trace }) {
    if (live.recaps.size === 0) return 'not-applicable';
    const isListed = (host: string): boolean =>
      [cluster, trace.end.cluster].some(({ inventory }) => inventory.hosts.has(host));
    const faulty = [...live.recaps.values()].flatMap((row) => {
      const fault = faultOf(row);
      if (!fault || down.has(row.host) || !isListed(row.host)) return [];
      const isReached = trace.runs.length === 0 || trace.runs.some((run) => run.inLimit(row.host));
      return [{ ...row, fault, matters: isReached && !live.isStale(row.at) }];
    });
    return grouped(faulty, ({ fault, at, matters }) => `${fault} ${at} ${matters}`).map(
      (rows): Report => {
        const [{ fault, at, matters }] = rows;
        const hosts = hostsIn(rows);
        return {
          severity: matters ? 'acknowledge' : 'note',
          message: `The recap of ${timeText(at)} shows ${listed(hosts)} ${FAULTS[fault].says}.`,
          fix: FAULTS[fault].fix,
          hosts,
          faults: hosts.map((host) => `${fault} ${host}`),
        };
      },
    );
  },
};
