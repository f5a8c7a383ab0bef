import {
  compareVersions,
  isSetByUser,
  stringVar,
  validationsOf,
  valueVar,
  versionsWithChecksums,
} from '../../inventory';
import type { Release, RunView } from '../../model';
import type { InventoryRule, Report } from '../rule';
import { groupNodesBy } from './alike-nodes';
import { affected, listOf, shown, whereSet } from './nodes';

const VERSION = /^v?\d+\.\d+\.\d+$/;

export const kubeVersion: InventoryRule = {
  id: 'kube-version',
  title: '`kube_version` suits the release',
  severity: 'block',
  firesWhen:
    "The version's spelling or range does not suit the release, or nodes are pinned to different versions.",
  why: 'Kubespray needs a leading `v` up to v2.27 and rejects it afterwards. It installs only versions whose checksums it carries.',
  fix: 'Spell the running version as the release wants it, or use the Kubespray tag that built the cluster.',
  upstream: [
    'roles/validate_inventory/tasks/main.yml',
    'roles/kubespray_defaults/vars/main/checksums.yml',
  ],
  checkInventory(view, release) {
    const byVersion = groupNodesBy(view, (host) => pinnedVersion(view, host));
    if (byVersion.size === 0) return 'not-applicable';

    const reports = [...byVersion].flatMap(([version, group]): Report[] => {
      const fault = faultIn(version, view, group[0], release);
      if (!fault) return [];
      const { who, hosts } = affected(view, group);
      const message = `kube_version is ${shown(version)} for ${who}, ${fault.message}.`;
      return [
        {
          severity: 'block',
          message,
          fix: fault.fix,
          hosts,
          at: whereSet(view, group[0], 'kube_version'),
        },
      ];
    });
    if (reports.length > 0 || byVersion.size === 1) return reports;

    const versions = [...byVersion].map(([version, hosts]) => `${version} (${listOf(hosts)})`);
    const pins = [...byVersion.values()].flat().map((host) => whereSet(view, host, 'kube_version'));
    return [
      {
        severity: 'acknowledge',
        message: `Nodes are pinned to different Kubernetes versions: ${listOf(versions)}.`,
        fix: 'Set kube_version once, in group_vars/all, to the version that the cluster runs.',
        at: whereSet(view, [...byVersion.values()][1]![0], 'kube_version'),
        files: [...new Set(pins.flatMap((pin) => pin?.file ?? []))],
      },
    ];
  },
};

function pinnedVersion(view: RunView, host: string): string | undefined {
  const isPinned =
    isSetByUser(view, host, 'kube_version') && valueVar(view, host, 'kube_version') !== undefined;
  return isPinned ? (stringVar(view, host, 'kube_version') ?? '') : undefined;
}

function faultIn(
  version: string,
  view: RunView,
  host: string,
  release: Release,
): Pick<Report, 'message' | 'fix'> | undefined {
  const { tag, kubeVersion: supported } = release;
  if (!VERSION.test(version)) {
    return {
      message: 'which is not a full version',
      fix: `Give all three numbers, as in ${supported.default}.`,
    };
  }
  const bare = (text: string): string => text.replace(/^v/, '');
  const spelt = supported.leadingV === 'required' ? `v${bare(version)}` : bare(version);
  const ownMinimum = stringVar(view, host, 'kube_version_min_required') ?? '';
  const minimum = VERSION.test(ownMinimum) ? ownMinimum : supported.minimum;
  const otherTag =
    'Use the Kubespray tag that built the cluster. Changing kube_version would change the version that nodes run.';

  if (compareVersions(bare(version), bare(minimum)) < 0) {
    return { message: `but Kubespray ${tag} needs at least ${minimum}`, fix: otherTag };
  }
  if (spelt !== version) {
    const rule =
      supported.leadingV === 'required' ? 'needs a leading "v"' : 'rejects a leading "v"';
    return { message: `but Kubespray ${tag} ${rule}`, fix: `Write kube_version: ${spelt}` };
  }
  const known = versionsWithChecksums(release, 'kubernetes');
  if (known.includes(version) || bringsOwnChecksums(view, host, release)) return undefined;
  const minor = version.replace(/\d+$/, '');
  const nearest = known.find((each) => each.startsWith(minor)) ?? supported.default;
  return {
    message: `but Kubespray ${tag} has no checksums for it; the nearest that it has is ${nearest}`,
    fix: otherTag,
  };
}

function bringsOwnChecksums(view: RunView, host: string, release: Release): boolean {
  const tableLayer = view.assignments(host, 'kubelet_checksums').at(-1)?.source.layer;
  if (tableLayer !== 'role-defaults' && tableLayer !== 'role-vars') return true;
  const needsTable = validationsOf(release).some(({ check }) => check === 'version-has-checksum');
  return !needsTable && isSetByUser(view, host, 'kubelet_binary_checksum');
}
