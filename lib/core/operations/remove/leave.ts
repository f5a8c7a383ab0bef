import { hasCoreRole, listed, type Departure } from '../../model';
import { checkCiliumFollowed } from '../checks/control-plane';
import { checkNodes } from '../checks/nodes';
import { leaveFromConsoles } from '../console/leave';
import { removeFromBalancer, repointJoinEndpoints } from '../shared/api-access';
import { nothingToUndo } from '../shared/backout';
import { reconcile } from '../shared/cluster-run';
import type { Drafting } from '../shared/drafting';
import { moveLeadership, removeMemberByHand } from '../shared/etcd-commands';
import { refreshBeforeRemoval } from '../shared/etcd-servers';
import { putSurvivorFirst } from '../shared/first-host';
import { refreshProxiesBeforeRemoval } from '../shared/proxies';
import { drain } from '../shared/service';
import { inWave, packWaves } from '../shared/waves';
import { confirmMemberLeft, fence, memberLookup, removeByHand, removeNode } from './removal';

function unlist(draft: Drafting, hosts: readonly string[]): void {
  const listedHosts = hosts.filter((host) => draft.cluster.rolesOf(host).length > 0);
  if (listedHosts.length > 0) {
    draft.edit(
      {
        task: 'unlist',
        about: listedHosts[0],
        title: `Take ${listed(listedHosts)} out of the inventory`,
        why: `${draft.hasNoSsh ? '' : 'remove-node.yml needs the host in the inventory, so this comes after it. '}Left in, the host would be installed again by the next cluster.yml.`,
        backout: nothingToUndo('None: the host has left the cluster.'),
      },
      listedHosts.map((host) => ({ op: 'remove-host', host })),
    );
  }
  for (const host of hosts) {
    draft.down.delete(host);
    draft.hasEtcdDownload.delete(host);
    draft.leaving.delete(host);
    draft.partial.delete(host);
  }
}

function removeTogether(draft: Drafting, hosts: readonly string[], down: boolean): void {
  const serving = hosts.filter((host) => !draft.partial.has(host));
  if (down) fence(draft, hosts);
  else if (serving.length > 0) drain(draft, serving);
  if (draft.hasNoSsh) leaveFromConsoles(draft, hosts, down);
  else removeNode(draft, hosts, { down });
  checkNodes(draft, { absent: hosts });
  unlist(draft, hosts);
}

function removeWorkers(draft: Drafting, departures: readonly Departure[]): void {
  const hostsThatAre = (down: boolean): string[] =>
    departures.filter((one) => one.down === down).map(({ host }) => host);
  const [dead, living] = [hostsThatAre(true), hostsThatAre(false)];
  if (dead.length > 0) removeTogether(draft, dead, true);
  if (living.length === 0) return;
  for (const hosts of draft.wave ? [living] : packWaves(draft, living, 'leaves'))
    inWave(draft, hosts, () => removeTogether(draft, hosts, false));
}

/** Makes sure that nothing still depends on the host alone. */
function stepAside(draft: Drafting, { host, roles, down, memberGone, node }: Departure): void {
  // Only its member is dead, so its pods can still be moved.
  if (down && draft.ready.has(host) && draft.kubectlHost !== host) drain(draft, [host]);
  if (down) fence(draft, [host]);
  putSurvivorFirst(draft, new Set([host]));
  if (roles.includes('control-plane')) repointJoinEndpoints(draft, host);
  // cluster.yml would abort on a host that is down, and join again one that is partly gone. The
  // run after the removal then applies the order.
  const areAllWhole = !down && !memberGone && draft.partial.size === 0;
  if (areAllWhole && draft.unapplied.has('order')) reconcile(draft);
  if (!down && draft.isMember(host)) refreshBeforeRemoval(draft, host);
  if (roles.includes('control-plane')) {
    if (!down) refreshProxiesBeforeRemoval(draft, host);
    if (!down) checkCiliumFollowed(draft, host);
    removeFromBalancer(draft, host);
  }
  if (!down && !node && roles.some((role) => role !== 'etcd')) drain(draft, [host]);
  if (!down && draft.isMember(host)) moveLeadership(draft, host);
}

function removeCoreHost(draft: Drafting, departure: Departure): void {
  const { host, roles, down } = departure;
  const isMember = draft.isMember(host);
  const isListed = draft.cluster.etcdHosts.includes(host);
  stepAside(draft, departure);

  const isInEvents = draft.eventsMembers.some((member) => member.host === host);
  if (isInEvents && draft.cluster.settings.eventsCluster) removeMemberByHand(draft, host, 'events');
  draft.eventsMembers = draft.eventsMembers.filter((member) => member.host !== host);
  const lookup = isMember ? memberLookup(draft, departure) : undefined;
  if (isListed && !isMember) {
    draft.decide(
      `${host} is removed step by step, because its etcd member is already gone and remove-node.yml would look for it.`,
    );
    removeByHand(draft, departure);
  } else if (!lookup || lookup.found) {
    removeNode(draft, [host], { down, peerUrl: lookup?.peerUrl });
    if (isMember) confirmMemberLeft(draft, host);
  } else {
    draft.decide(
      `${host} is removed step by step, because remove-node.yml on ${draft.cluster.release.tag} would not find its etcd member: ${lookup.reason}.`,
    );
    removeByHand(draft, departure);
  }

  draft.controlPlanes = draft.controlPlanes.filter((machine) => machine.host !== host);

  if (roles.some((role) => role !== 'etcd')) checkNodes(draft, { absent: [host] });
  unlist(draft, [host]);
  if (draft.knownToProxies.includes(host)) draft.proxiesNameALeaver = true;
  draft.knownToProxies = draft.knownToProxies.filter((one) => one !== host);
  if (roles.includes('control-plane')) draft.unapplied.add('control-plane');
  if (isListed && draft.cluster.settings.etcdDeployment !== 'kubeadm') draft.unapplied.add('etcd');
}

/** Workers may share a run. Control planes and etcd members go one at a time. */
export function leave(draft: Drafting, departures: readonly Departure[]): void {
  const core = departures.filter(hasCoreRole);
  // Every removal runs kubectl on the first control plane, so a dead one must make way at once.
  putSurvivorFirst(draft, new Set(core.filter(({ down }) => down).map(({ host }) => host)));
  removeWorkers(
    draft,
    departures.filter((one) => !hasCoreRole(one)),
  );
  const deadFirst = [...core.filter(({ down }) => down), ...core.filter(({ down }) => !down)];
  // One reorder, before the first removal, spares a cluster.yml run at an even member count.
  if (core.some(({ down }) => !down))
    putSurvivorFirst(draft, new Set(core.map(({ host }) => host)));
  for (const departure of deadFirst) {
    if (departure.down) removeCoreHost(draft, departure);
    else inWave(draft, [departure.host], () => removeCoreHost(draft, departure));
  }
}
