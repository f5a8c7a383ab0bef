import type { DownNeed, Run } from '../model';
import type { World } from './world';

export function needHost(run: Run, host: string, because: DownNeed['because']): void {
  if (!run.downNeeds.some((need) => need.host === host)) run.downNeeds.push({ host, because });
}

/** Kubespray runs kubectl on the first control plane and etcd tasks on the first etcd host. */
export function delegateToFirst(world: World, run: Run, role: 'control-plane' | 'etcd'): void {
  const [host] = run.cluster.roles[role];
  if (host === undefined) return;
  world.effects.delegates.add(host);
  if (world.down.has(host)) needHost(run, host, 'delegate');
}
