import { quorumOf } from '../../inventory';
import { agree, listed } from '../../model';
import type { PlanRule } from '../rule';
import { atStep } from './trace-queries';

export const etcdRestartPause: PlanRule = {
  id: 'etcd-restart-pause',
  title: 'No restart or join stalls the API',
  severity: 'acknowledge',
  firesWhen:
    'A restart or a join takes quorum away for a moment: with 1, 2 or 4 members, when growing from 1, or on releases that restart every member at once.',
  why: 'When the list of members or its order changes, `cluster.yml` restarts every member, half the group at a time. Half of an even group is not a minority. Pods keep running, but API calls fail until the members are back.',
  fix: 'Declare a short API stall in the change, and pause deployments for the window. With three members or more, running the etcd role by itself with `--tags=etcd --forks=1` avoids it.',
  upstream: ['roles/etcd/handlers/main.yml'],
  checkPlan({ trace }) {
    if (trace.moments.length === 1) return 'not-applicable';
    const pauses = trace.moments.filter(({ pause }) => pause);
    const [first] = pauses;
    if (!first) return [];
    const { step, label, voters, up } = first;
    const numbers = [...new Set(pauses.map((moment) => String(moment.step!.number)))];
    const again = numbers.slice(1);
    const repeats =
      again.length > 0
        ? ` The same happens in ${agree(again, 'step', 'steps')} ${listed(again)}.`
        : '';
    const says = `stalls the API for a moment (${label}): ${up.length} of ${voters.length} members are up, and quorum needs ${quorumOf(voters.length)}. It ends when they have started.${repeats}`;
    return [
      atStep(step!, says, { severity: 'acknowledge', fix: etcdRestartPause.fix, hosts: voters }),
    ];
  },
};
