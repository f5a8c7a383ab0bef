import { hasHosts, writtenGroup } from '../../inventory';
import { listed } from '../../model';
import type { PlanContext, Report } from '../rule';
import { atStep, eventsOf } from './trace-queries';

// The parts of two inventory rules that need the change or its trace, not just an inventory.

export function takenNames({ intent }: PlanContext): Report[] {
  const hosts = [...new Set(intent.takenNames)];
  if (hosts.length === 0) return [];
  return [
    {
      severity: 'block',
      message: `${listed(hosts)} cannot join: the name is in use at that moment.`,
      fix: 'Choose another name. To rebuild a host, replace it with itself, remove-first. To give it other roles, remove it and add it in the same change.',
      hosts,
    },
  ];
}

/** Old names are mapped host by host, so a host outside the limit never reaches its real group. */
export function groupsUnderChange({ trace }: PlanContext): Report[] {
  const run = trace.runs.find(({ cluster, inLimit }) => {
    const isOld = !hasHosts(cluster.inventory, 'kube_control_plane');
    return isOld && !cluster.roles['control-plane'].every(inLimit);
  });
  if (!run) return [];
  const oldName = writtenGroup(run.cluster.inventory, 'kube_control_plane');
  const says = `leaves control planes out of its limit. They are listed under the old name ${oldName}, so kube_control_plane would lack them during the run.`;
  return [
    atStep(run.step, says, { severity: 'block', fix: `Rename ${oldName} to kube_control_plane.` }),
  ];
}

export function unlinkedGroups({ trace }: PlanContext): Report[] {
  return eventsOf(trace, 'unlinked').map(({ step, parent, child }) =>
    atStep(
      step,
      `takes ${child} out of the children of ${parent}. From then on, a host that is added to ${child} is not in ${parent} unless it is listed there too.`,
      { severity: 'acknowledge', fix: `Keep the link, unless the two groups are meant to part.` },
    ),
  );
}
