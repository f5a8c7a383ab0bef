import type { PlanRule } from '../rule';
import { atStep, eventsOf } from './trace-queries';

export const etcdMemberName: PlanRule = {
  id: 'etcd-member-name',
  title: 'A new etcd member has a name of its own',
  severity: 'block',
  firesWhen: 'A new member’s name collides with a live or positional name.',
  why: 'Kubespray’s join calls each existing member `etcd<position>`, whatever its real name. A newcomer with one of those names is added as a voter and then cannot start.',
  fix: 'Set `etcd_member_name` to an unused name that is not a position, such as `etcd-cp4`.',
  upstream: ['roles/etcd/tasks/join_etcd_member.yml'],
  checkPlan({ trace }) {
    const clashes = eventsOf(trace, 'name-clash');
    const joins = eventsOf(trace, 'joined').some(({ role }) => role === 'etcd');
    if (!joins && clashes.length === 0) return 'not-applicable';
    return clashes.map(({ step, host, name, other, by }) => {
      const clash =
        by === 'position'
          ? `which the join also uses for ${other} because of its position. ${host} would be added and could not start`
          : `which is also the name of ${other}`;
      return atStep(step, `joins ${host} to etcd as ${name}, ${clash}.`, {
        severity: 'block',
        fix: `Set etcd_member_name for ${host} to an unused name that is not a position, such as etcd-${host}.`,
        hosts: [host, other],
      });
    });
  },
};
