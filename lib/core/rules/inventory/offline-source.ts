import { booleanVar, downloadsOf, isAirGapped, isSetByUser } from '../../inventory';
import type { InventoryRule, Report } from '../rule';
import { alikeNodes } from './alike-nodes';
import { affected, listOf, whereSet } from './nodes';

export const offlineSource: InventoryRule = {
  id: 'offline-source',
  title: 'An air-gapped node downloads only from mirrors',
  severity: 'acknowledge',
  firesWhen:
    'The inventory names a mirror, but a program or image that a node needs would still come from the internet.',
  why: 'No role reads `files_repo` or `registry_host`. They act only through the image repositories and download URLs that refer to them.',
  fix: 'Point each `*_image_repo` and `*_download_url` at the mirror, in `group_vars/all`.',
  upstream: [
    'roles/kubespray_defaults/defaults/main/download.yml',
    'inventory/sample/group_vars/all/offline.yml',
  ],
  isAboutInstalling: true,
  checkInventory(view) {
    const airGapped = alikeNodes(view).filter(([host]) => isAirGapped(view, host));
    if (airGapped.length === 0) return 'not-applicable';

    const variablesByServer = new Map<string, Set<string>>();
    const exposed = airGapped.filter(([host]) => {
      // The controller downloads for it, or a proxy gives it a way out.
      if (booleanVar(view, host, 'download_localhost') || isSetByUser(view, host, 'https_proxy'))
        return false;
      const outside = downloadsOf(view, host).filter(({ mirrors }) => mirrors.length === 0);
      for (const { server, variable } of outside) {
        variablesByServer.set(
          server,
          (variablesByServer.get(server) ?? new Set<string>()).add(variable),
        );
      }
      return outside.length > 0;
    });
    const first = exposed[0]?.[0];
    if (first === undefined) return [];

    const { who, hosts } = affected(view, exposed.flat());
    const sources = [...variablesByServer].map(
      ([server, names]) => `${server} (${[...names].join(', ')})`,
    );
    const report: Report = {
      severity: 'acknowledge',
      message: `The inventory names a mirror, but ${who} would still download from ${listOf(sources)}.`,
      fix: 'Point those variables at the mirror, in group_vars/all: files_repo and registry_host do nothing by themselves. OS packages need a mirror too.',
      hosts,
      at: ['files_repo', 'registry_host', 'kube_image_repo']
        .map((name) => whereSet(view, first, name))
        .find(Boolean),
    };
    return [report];
  },
};
