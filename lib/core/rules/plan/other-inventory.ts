import { compareInventoryPaths } from '../../inventory';
import { UNKNOWN } from '../../shell';
import type { PlanRule, Report } from '../rule';
import { atStep, grouped } from './trace-queries';

export const otherInventory: PlanRule = {
  id: 'other-inventory',
  title: 'Every step runs against this change’s inventory',
  severity: 'block',
  firesWhen:
    'A step gives Ansible another inventory. A path that cannot be compared needs acknowledging.',
  why: 'Every verdict rests on this cluster’s inventory. With another, the step acts on hosts that nobody checked.',
  fix: 'Pass `-i` with the path that the cluster’s settings give.',
  checkPlan({ trace, inventoryPath }) {
    const named = trace.steps.flatMap(({ step, commands }) =>
      commands.flatMap((one) =>
        one.type === 'inventory' ? one.paths.map((path) => ({ ...one, step, path })) : [],
      ),
    );
    if (named.length === 0) return 'not-applicable';
    const reports = named.flatMap(({ step, path, isElsewhere }): Report[] => {
      const standing = compareInventoryPaths(path, inventoryPath);
      if (standing === 'same' || standing === 'its-folder') return [];
      const shown = path.replaceAll(UNKNOWN, '…');
      const isOther = standing === 'other' && !isElsewhere;
      const says = isOther
        ? `runs against ${shown}, and this change is for ${inventoryPath}.`
        : `runs against ${shown}, which may or may not be ${inventoryPath}.`;
      return [
        atStep(step, says, {
          severity: isOther ? 'block' : 'acknowledge',
          fix: `Pass -i ${inventoryPath}, or correct the cluster’s inventory path if ${shown} is right.`,
          remedy: { type: 'pass-inventory' },
        }),
      ];
    });
    return grouped(reports, ({ severity, fix }) => `${severity} ${fix}`).map(([first]) => first);
  },
};
