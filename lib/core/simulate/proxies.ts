// The proxy on each worker has a file, a pod manifest with that file's checksum, and a list in use.
import type { TagFilter } from '../inventory';
import type { Run } from '../model';
import { proxyText } from './documents';
import type { World } from './world';

export function writeLocalProxies(
  world: World,
  run: Run,
  hosts: readonly string[],
  tags: TagFilter,
): void {
  const { localProxy, manifestDir } = run.cluster.settings;
  if (!localProxy) return;
  const inUse = world.documents.of('local-proxy');
  const text = proxyText(run.cluster);
  const workers = hosts.filter((host) => world.hasNode(host) && !world.apiServers.has(host));
  if (manifestDir !== world.cluster.settings.manifestDir) {
    const reason = 'it sends static pod manifests to another folder than the kubelet’s';
    if (!tags.isProxyAlone) world.record({ type: 'unknown', reason });
    for (const host of workers) world.proxyFiles.set(host, text);
    return;
  }

  const restarted = workers.filter(
    (host) => inUse.has(host) && (world.proxyManifests.get(host) ?? inUse.get(host)) !== text,
  );
  if (restarted.length > 0) {
    world.effects.restarts.add(`the ${localProxy.type} proxy on each worker in the run`);
    world.record({ type: 'proxies-restart', hosts: restarted });
  }
  world.documents.write('local-proxy', workers, text);
  for (const host of workers) {
    world.proxyFiles.delete(host);
    world.proxyManifests.delete(host);
  }
}

/** With no host given, it is taken to be done on each worker. */
export function reloadProxies(world: World, hosts: readonly string[] | undefined): void {
  const inUse = world.documents.of('local-proxy');
  for (const host of hosts ?? [...inUse.keys()]) {
    const before = inUse.get(host);
    const written = world.proxyFiles.get(host);
    if (!before || written === undefined) continue;
    if (!world.proxyManifests.has(host)) world.proxyManifests.set(host, before);
    inUse.set(host, written);
  }
}
