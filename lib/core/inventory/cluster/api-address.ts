// On some releases, more than the join ConfigMaps hold the first control plane's address.
import type { Cluster } from '../../model';

/** A control plane's admin.conf names the one that it joined through. */
export function kubeconfigsNameTheFirst({ release, settings }: Cluster): boolean {
  return !release.behaviour.repointsOwnKubeconfigs && !settings.balancer;
}

/** Cilium's agents were given a copy of the address in cluster-info. */
export function ciliumNamesTheFirst({ release, settings }: Cluster): boolean {
  return release.behaviour.ciliumCopiesApiAddress && settings.hasCilium && !settings.balancer;
}
