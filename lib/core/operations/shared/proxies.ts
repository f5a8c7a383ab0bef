// Each worker reaches the API through a proxy of its own, which lists the control planes.
import { isSetByUser } from '../../inventory';
import { sh } from '../../shell';
import { plainWorkersLimit } from './api-access';
import { nothingToUndo } from './backout';
import { runPart, SAFE_TO_REPEAT } from './cluster-run';
import { CONTROLLER, type Drafting } from './drafting';
import { onEachHost } from './tools';

// The official image's command line, in the node's own network: no other pod's nginx is both.
const RELOAD_NGINX = sh`pkill -HUP --ns 1 --nslist net -f '^nginx: master process nginx -g daemon off'`;

function reloadNginx(draft: Drafting, limit: string[]): void {
  draft.command(
    {
      task: 'reload-proxies',
      title: 'Reload each worker’s nginx proxy',
      where: CONTROLLER,
      why: 'nginx takes up the new list and refuses no connection meanwhile. The next full Kubespray run on a worker restarts its proxy once.',
      expected: 'Every worker reports CHANGED, with rc=0.',
      onFailure:
        'A worker with rc=1 runs another nginx image. Repeat the step before for it without kube_manifest_dir, which restarts the proxy instead.',
      estimatedMinutes: 1,
    },
    onEachHost(draft.cluster, draft.inventoryPath, limit, RELOAD_NGINX),
  );
}

/** Tells the proxies who the control planes are, unless they know. */
export function refreshProxies(draft: Drafting): void {
  const { settings, roles, view } = draft.cluster;
  const { localProxy } = settings;
  const controlPlanes = roles['control-plane'];
  const workers = plainWorkersLimit(draft);
  const knowsAll = String(controlPlanes.toSorted()) === String(draft.knownToProxies.toSorted());
  if (!localProxy || (knowsAll && !draft.proxiesNameALeaver)) return;
  // With a bind address of their own, the control planes run a proxy too.
  const isEverywhere = isSetByUser(view, controlPlanes[0]!, 'kube_apiserver_bind_address');
  draft.knownToProxies = controlPlanes;
  draft.proxiesNameALeaver = false;
  if (!workers && !isEverywhere) return;

  const reloads = workers !== undefined && localProxy.type === 'nginx' && !isEverywhere;
  const folder = localProxy.configFile.replace(/\/[^/]*$/, '');
  const effect = reloads
    ? 'kube_manifest_dir sends the proxy’s pod manifest aside, because a new manifest would restart the pod and cut the worker off from the API for 10 to 15 seconds.'
    : 'Each proxy then restarts, which cuts its node off from the API for 10 to 15 seconds.';
  runPart(
    draft,
    {
      task: 'write-proxies',
      title: `Write the control planes into each worker’s ${localProxy.type} proxy`,
      why: `The tag leaves all else on the workers alone. ${effect}`,
      onFailure: SAFE_TO_REPEAT,
      backout: nothingToUndo('None: it only brings the proxies in line with the inventory.'),
    },
    { tags: [localProxy.type], vars: reloads ? { kube_manifest_dir: folder } : {} },
  );
  if (reloads) reloadNginx(draft, workers);
}

/** Refreshes early where the removal would leave the proxies knowing one control plane, or none. */
export function refreshProxiesBeforeRemoval(draft: Drafting, leavingHost: string): void {
  const staying = draft.upHosts(draft.controlPlanes).filter((host) => host !== leavingHost);
  const known = staying.filter((host) => draft.knownToProxies.includes(host));
  if (known.length < Math.min(2, staying.length)) refreshProxies(draft);
}
