import { agree, hasCoreRole, listed, type Arrival } from '../../model';
import { joinFromConsoles } from '../console/join';
import { chunked } from '../schedule';
import { repointJoinEndpoints } from '../shared/api-access';
import { reconcile } from '../shared/cluster-run';
import type { Drafting } from '../shared/drafting';
import { addsEventsMembersByHand } from '../shared/etcd-commands';
import { putSurvivorFirst } from '../shared/first-host';
import { gatherFacts } from '../shared/playbook-runs';
import { checkNewHosts } from './check-new-hosts';
import { joinCore } from './join-core';
import { listArrivals } from './list-arrivals';
import { scaleOut } from './scale-out';

const needsClusterRun = (arrival: Arrival): boolean =>
  hasCoreRole(arrival) || arrival.roles.includes('calico-rr');

function prepareMachines(draft: Drafting, arrivals: readonly Arrival[]): void {
  const reusing = arrivals.filter(
    ({ waitsFor }) => waitsFor?.reason === 'name' || waitsFor?.reason === 'address',
  );
  if (reusing.length > 0) {
    const hosts = reusing.map(({ host }) => host);
    draft.manual({
      task: 'rebuild',
      about: hosts[0],
      title: `Bring up ${listed(hosts)} on a fresh image`,
      why: 'The name or address was in use until now. Reimage the machine or put the new one in its place: containers and etcd data can outlive a removal, and would rejoin with the old identity.',
      expected: `${draft.hasNoSsh ? 'Its console is at hand' : 'The controller can log in over SSH'}, and the machine holds no Kubernetes state.`,
      onFailure: 'Stop here: the cluster runs on without it.',
      estimatedMinutes: 20,
    });
  }
  const unlisted = arrivals.filter(({ resumes }) => !resumes);
  if (unlisted.length > 0) listArrivals(draft, unlisted);
  // node.sh makes these checks itself, and needs no facts.
  if (draft.hasNoSsh) return;
  checkNewHosts(draft, arrivals);
  if (arrivals.some(({ waitsFor }) => waitsFor?.reason === 'name'))
    gatherFacts(draft, { flush: true });
}

function explainOrder(draft: Drafting, arrivals: readonly Arrival[]): void {
  const hostsWaitingOn = (reason: string): string[] =>
    arrivals.flatMap(({ waitsFor }) => (waitsFor?.reason === reason ? [waitsFor.host] : []));
  const changingRoles = arrivals.filter((one) => one.changesRoles).map(({ host }) => host);
  if (changingRoles.length > 0)
    draft.decide(
      'A host changes its roles by leaving and joining again: no playbook takes a role off a machine, or makes a control plane of a Node.',
    );
  const explanations = {
    down: 'a host that is down aborts every playbook, and etcd refuses a new member while one is dead',
    'member-gone': 'its etcd member is already gone, and cluster.yml would join it again',
    name: 'the replacement takes the same name',
    address: 'the replacement takes the same address',
    asked: 'the change asks for remove-first',
  };
  for (const [reason, because] of Object.entries(explanations)) {
    const hosts = hostsWaitingOn(reason).filter((host) => !changingRoles.includes(host));
    if (hosts.length === 0) continue;
    draft.decide(
      `${listed(hosts)} ${agree(hosts, 'is', 'are')} removed first, because ${because}.`,
    );
  }
  const replaced = arrivals.flatMap((one) => (one.replaces && !one.waitsFor ? [one.replaces] : []));
  if (replaced.length > 0) {
    draft.decide(
      `${listed(replaced)} ${agree(replaced, 'stays until its replacement has', 'stay until their replacements have')} joined, so the cluster is never short of a host.`,
    );
  }
}

const hostsOf = (arrivals: readonly Arrival[]): string[] => arrivals.map(({ host }) => host);

export function join(draft: Drafting, arrivals: readonly Arrival[]): void {
  explainOrder(draft, arrivals);
  const core = arrivals.filter(needsClusterRun);
  const workers = arrivals.filter((arrival) => !needsClusterRun(arrival));

  if (core.length > 0) {
    // The runs that join the newcomers apply the new order too, and they never learn the old address.
    putSurvivorFirst(draft, draft.leaving);
    for (const host of [...draft.joinEndpoints].filter((one) => draft.leaving.has(one))) {
      if (!draft.leaving.has(draft.kubectlHost)) repointJoinEndpoints(draft, host);
    }
    // etcd takes one unstarted member at a time.
    for (const batch of chunked(core, addsEventsMembersByHand(draft) ? 1 : core.length)) {
      prepareMachines(draft, batch);
      joinCore(draft, hostsOf(batch));
    }
  }
  if (workers.length > 0) {
    reconcile(draft);
    prepareMachines(draft, workers);
    (draft.hasNoSsh ? joinFromConsoles : scaleOut)(draft, hostsOf(workers));
  }
}
