// What a plan owes to an earlier change that stopped half way.
import { hasCoreRole, listed, hostsWhose, type Role } from '../../model';
import { repointJoinEndpoints } from './api-access';
import type { Drafting } from './drafting';
import { uncordon } from './service';

/** Whether the other hosts' lists of that role may be out of date. */
export function isUnsettled({ state, initial }: Drafting, role: Role): boolean {
  const holders = role === 'etcd' ? initial.etcdHosts : initial.roles[role];
  return (
    state.unannounced.some((host) => holders.includes(host)) ||
    state.former.some(({ roles }) => roles.includes(role))
  );
}

export function leftTheCoreUnfinished({ state }: Drafting): boolean {
  const { unannounced, former, joinEndpoints } = state;
  return unannounced.length + former.length + joinEndpoints.length > 0;
}

function settleBalancer(draft: Drafting): void {
  if (draft.cluster.settings.balancer?.type !== 'external') return;
  const hosts = listed(draft.upHosts(draft.controlPlanes));
  draft.manual({
    task: 'balancer-check',
    title: `Make ${hosts} the external load balancer’s backends`,
    why: 'The earlier change may have stopped between a step on the balancer and a step on the cluster.',
    expected: `The balancer shows ${hosts} healthy, and no other backend.`,
    onFailure: 'Remove no control plane until it does.',
    estimatedMinutes: 5,
  });
}

/** Comes before any host moves. Every list of addresses is then written again by the end. */
export function takeOverUnfinished(draft: Drafting): void {
  const { state, down, leaving, cluster } = draft;
  if (!leftTheCoreUnfinished(draft)) return;
  // No playbook gets past a dead member or control plane, and it was only the order that changed.
  const dead = [...down].filter(
    (host) => !leaving.has(host) && hasCoreRole({ roles: cluster.rolesOf(host) }),
  );
  if (dead.length > 0 && state.unannounced.length + state.former.length === 0) {
    for (const host of dead) repointJoinEndpoints(draft, host);
    return;
  }
  draft.decide(
    'An earlier change stopped half way, so what the hosts hold of one another is written again.',
  );
  draft.unapplied.add('order').add('control-plane');
  if (cluster.settings.etcdDeployment !== 'kubeadm') draft.unapplied.add('etcd');
  draft.proxiesNameALeaver = isUnsettled(draft, 'control-plane');
  draft.apiServersNameALeaver = isUnsettled(draft, 'etcd');
  settleBalancer(draft);
  for (const { host } of state.former) repointJoinEndpoints(draft, host);
}

/** The Nodes that an earlier run drained, and that stay after all. */
function cordonedAndStaying({ state, intent }: Drafting): string[] {
  const moving = [
    ...[...intent.arrivals, ...intent.departures].map(({ host }) => host),
    ...intent.maintenance.flatMap(({ matched }) => matched),
    ...(intent.upgrade?.workers ?? []),
  ];
  const cordoned = hostsWhose(state, (own) => own.cordoned);
  return [...cordoned].filter((host) => !moving.includes(host));
}

export function uncordonLeftovers(draft: Drafting): void {
  uncordon(draft, cordonedAndStaying(draft), 'The earlier change left no pod able to start there.');
}
