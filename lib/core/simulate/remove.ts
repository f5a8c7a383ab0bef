import {
  booleanVar,
  lookUpMember,
  matchHosts,
  stringVar,
  valueVar,
  type TagFilter,
} from '../inventory';
import type { Run } from '../model';
import { delegateToFirst } from './delegation';
import { findCutOff } from './references';
import { deleteNode, drain, removeMember, wipe } from './transitions';
import type { World } from './world';

/** Records what `node` names. Where that is not a list of hosts, the damage is not played out. */
function readTargets(world: World, run: Run): string[] {
  const { cluster } = run;
  const [anyHost] = cluster.hosts;
  const pattern = (anyHost && stringVar(cluster.view, anyHost, 'node')) || undefined;
  const parts = pattern?.split(/[,:\s]+/).filter((part) => part !== '') ?? [];
  const isPlainHost = (part: string): boolean =>
    cluster.rolesOf(part).length > 0 && !cluster.view.groups.has(part);
  const matched = pattern === undefined ? [] : matchHosts(pattern, cluster.view.groups).hosts;
  const targets = matched.filter(run.inLimit);
  const strays = parts.filter((part) => !isPlainHost(part));
  const members = targets.filter((host) => world.etcd.find(host));
  world.record({ type: 'removal', run, pattern, targets, strays, members });
  return targets.filter((host) => parts.includes(host) && isPlainHost(host));
}

/** Answers whether the playbook goes on. */
function removeMemberOf(world: World, run: Run, host: string, targets: number): boolean {
  const { cluster } = run;
  const member = world.etcd.find(host);
  if (!member && !cluster.roles.etcd.includes(host)) return true;
  if (cluster.roles.etcd.includes(host)) delegateToFirst(world, run, 'etcd');
  const lookup = lookUpMember(cluster, {
    host,
    members: world.etcd.members.map(({ machine }) => machine),
    hasFacts: world.facts.has(host),
    hasNode: world.hasNode(host),
    targets,
  });
  if (lookup.found) return removeMember(world, member!);

  const { outcome, reason } = lookup;
  if (member || outcome === 'fails')
    world.record({ type: 'member-not-found', host, outcome, reason });
  return outcome === 'skipped';
}

/** Each play takes all the targets at once, though they are played out here one by one. */
function noteOutTogether(world: World, { cluster }: Run, targets: string[], tags: TagFilter): void {
  const serving = targets.filter(
    (host) => world.hasNode(host) && !world.down.has(host) && !world.drained.has(host),
  );
  if (targets.length < 2 || !tags.runs('deleteNode')) return;
  for (const host of serving) {
    const drains = tags.runs('drain') && !valueVar(cluster.view, host, 'allow_ungraceful_removal');
    world.record({ type: 'taken-out', hosts: [host], how: drains ? 'drain' : 'wipe' });
  }
}

export function runRemoval(world: World, run: Run, tags: TagFilter): void {
  const { view } = run.cluster;
  const targets = readTargets(world, run);
  if (targets.length > 0) delegateToFirst(world, run, 'control-plane');
  // A host that was dead from the start cut these off before any step could be blamed.
  const [first] = run.cluster.roles['control-plane'];
  for (const lost of findCutOff(world)) {
    if (lost.holder === 'admin.conf' && lost.hosts.includes(first!) && !world.down.has(first!))
      world.record({
        type: 'cut-off',
        ...lost,
        hosts: lost.hosts.filter((host) => !world.down.has(host)),
      });
  }

  noteOutTogether(world, run, targets, tags);
  const stalled: string[] = [];
  for (const host of targets) {
    const isUp = !world.down.has(host);
    // Unlike reset_nodes it is not cast, so any text that is not empty counts as true.
    const ungraceful = Boolean(valueVar(view, host, 'allow_ungraceful_removal'));
    if (tags.runs('drain') && world.hasNode(host) && !ungraceful) {
      if (isUp) drain(world, host);
      else stalled.push(host);
    }
    if (tags.runsUntagged && !removeMemberOf(world, run, host, targets.length)) continue;
    if (tags.runs('wipe') && isUp && booleanVar(view, host, 'reset_nodes') !== false)
      wipe(world, host);
    if (tags.runs('deleteNode')) deleteNode(world, host);
  }
  if (stalled.length > 0) world.record({ type: 'stalled-drain', hosts: stalled });
}

export function runReset(world: World, run: Run, tags: TagFilter): void {
  // A reset with no limit is blocked as it stands; playing it out would only bury that finding.
  if (run.invocation.limit === undefined || !tags.runs('wipe')) return;
  for (const host of run.cluster.hosts) {
    if (run.inLimit(host) && !world.down.has(host)) wipe(world, host);
  }
}
