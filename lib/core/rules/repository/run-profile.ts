import { blindSpots, givenPath, joinPath, keyFiles, tagOfImage } from '../../inventory';
import { listed } from '../../model';
import { atStep, fileOf, grouped } from '../plan/trace-queries';
import type { PlanContext, PlanRule, Report } from '../rule';

function missingFiles({ cluster, trace, inventoryPath }: PlanContext): Report[] {
  const wanted = (cluster.inventory.extraVarFiles ?? []).map((file) =>
    joinPath('', givenPath(file, inventoryPath)),
  );
  const fix = `Pass ${wanted.map((path) => `-e @${path}`).join(' ')} to every playbook.`;
  const reports = trace.runs.flatMap((run): Report[] => {
    const { varFiles = [] } = run.invocation;
    const missing = wanted.filter((path) => !varFiles.includes(path));
    if (missing.length === 0) {
      const order = [...new Set(varFiles.toReversed())].filter((path) => wanted.includes(path));
      if (order.join() === [...new Set(wanted.toReversed())].join()) return [];
      const says = 'gives the -e files in another order than the profile, so other values may win.';
      return [atStep(run.step, says, { severity: 'acknowledge', fix })];
    }
    // Another path may lead to the same file.
    const mayHaveThem = varFiles.some((path) => !wanted.includes(path));
    const says = `runs ${fileOf(run)} without ${listed(missing)}, whose variables the cluster was set up with.`;
    return [atStep(run.step, says, { severity: mayHaveThem ? 'acknowledge' : 'block', fix })];
  });
  return grouped(reports, ({ severity }) => severity).map(([first]) => first);
}

function unreadSettings({ cluster }: PlanContext): Report[] {
  const unseen = blindSpots(cluster.inventory.config);
  if (unseen.length === 0) return [];
  return [
    {
      severity: 'acknowledge',
      message: `Quorate does not follow ${listed(unseen)}. The plan assumes that no host of the cluster, and no version, path, address, etcd, network or balancer setting, comes from there.`,
      fix: 'Keep those in the hosts file’s own folder. A pre-check has Ansible test the assumption.',
    },
  ];
}

function containerGaps({ cluster, tag, intent }: PlanContext): Report[] {
  const { profile } = cluster.inventory;
  if (profile?.via !== 'container') return [];
  const reports: Report[] = [];
  const formerTag = intent.upgrade?.before.release.tag ?? cluster.release.tag;
  if (
    formerTag !== cluster.release.tag &&
    profile.image?.split('@')[0]!.endsWith(`:${formerTag}`)
  ) {
    reports.push({
      severity: 'block',
      message: `The upgrade to ${tag} would run from the image ${profile.image}.`,
      fix: `Put your image of ${tag} in the profile.`,
    });
  } else if (tagOfImage(profile.image) === undefined) {
    reports.push({
      severity: 'acknowledge',
      message: `The name of the image ${profile.image} does not say which Kubespray it holds, and the plan is checked for ${tag}.`,
      fix: `Check that it was built from ${tag}, or name it kubespray:${tag}.`,
    });
  }
  if (keyFiles(cluster).length === 0 && !profile.mounts) {
    reports.push({
      severity: 'note',
      message:
        'The profile names no SSH key, and a container sees neither your keys nor your agent.',
      fix: 'Set privateKey in the profile, unless the image or the inventory holds the login.',
    });
  }
  return reports;
}

export const runProfile: PlanRule = {
  id: 'run-profile',
  title: 'Every run fits the way that the team runs Kubespray',
  severity: 'block',
  firesWhen:
    'A playbook lacks one of the profile’s `-e` files. An `ansible.cfg` that is not followed, or an image whose name has no release, needs acknowledging.',
  why: 'The plan is judged with the extra variables. A run without them would undo what they set.',
  fix: 'Pass each `-e` file, in the profile’s order.',
  checkPlan(context) {
    const { profile, config } = context.cluster.inventory;
    if (!profile && !config) return 'not-applicable';
    return [...missingFiles(context), ...unreadSettings(context), ...containerGaps(context)];
  },
};
