import {
  among,
  booleanVar,
  clusterOfView,
  hasHosts,
  identifyPlaybook,
  matchHosts,
  runView,
  stringVar,
  TagFilter,
} from '../inventory';
import type { Cluster, Invocation, Playbook, Run } from '../model';
import { runCluster, runRecovery, runScale } from './install';
import { ALL_NODES, NODE, playsOf } from './plays';
import { runRemoval, runReset } from './remove';
import { runUpgrade } from './upgrade';
import type { World } from './world';

const MODELS: Record<Playbook, (world: World, run: Run, tags: TagFilter) => void> = {
  boilerplate: () => undefined,
  facts: () => undefined,
  cluster: runCluster,
  scale: runScale,
  upgrade: runUpgrade,
  'remove-node': runRemoval,
  reset: runReset,
  recover: runRecovery,
};

function withExtraVars(cluster: Cluster, { vars }: Invocation): Cluster {
  if (vars.size === 0) return cluster;
  return clusterOfView(runView(cluster.inventory, cluster.release, vars), cluster.release);
}

function startRun(world: World, playbook: Playbook, invocation: Invocation): Run {
  const cluster = withExtraVars(world.cluster, invocation);
  // The limit is matched before any play has built a group.
  const limit = invocation.limit && matchHosts(invocation.limit, cluster.inventory.members);
  const limited = limit ? new Set(limit.hosts) : undefined;
  const inLimit = (host: string): boolean => limited?.has(host) ?? true;
  const leads = (['control-plane', 'etcd'] as const).flatMap((role) =>
    cluster.roles[role].slice(0, 1).map((host) => ({ host, role })),
  );
  return {
    step: world.step!,
    playbook,
    invocation,
    cluster,
    inLimit,
    within: (hosts) => (limited ? among(hosts, limited) : hosts),
    unmatched: limit ? limit.unmatched : [],
    withoutFacts: limited
      ? matchHosts(ALL_NODES, cluster.view.groups).hosts.filter(
          (host) => !world.facts.has(host) && !inLimit(host),
        )
      : [],
    down: new Set(world.down),
    downNeeds: [],
    newFirsts: leads.filter(({ host, role }) => !world.holds(host, role) || world.wiped.has(host)),
  };
}

/** Works out which hosts each play hits, and gathers their facts. */
function walkPlays(world: World, run: Run, tags: TagFilter, groupsAreBuilt: boolean): void {
  const { cluster, playbook } = run;
  const groups = groupsAreBuilt ? cluster.view.groups : cluster.inventory.members;
  const anyHost = cluster.hosts[0];
  const wipes = anyHost === undefined || booleanVar(cluster.view, anyHost, 'reset_nodes') !== false;
  const node = anyHost === undefined ? undefined : stringVar(cluster.view, anyHost, 'node');
  const reached = new Set<readonly string[]>();
  const gathered = new Set<readonly string[]>();
  const hitsByPattern = new Map<string, readonly string[]>();

  for (const play of playsOf(playbook, cluster.release, { wipes })) {
    const pattern = play.pattern === NODE ? (node ?? '') : play.pattern;
    const named = pattern === '' ? [] : matchHosts(pattern, groups).hosts;
    const hosts = hitsByPattern.get(pattern) ?? run.within(named);
    hitsByPattern.set(pattern, hosts);
    world.effects.plays.push({ name: play.name, pattern, hosts });
    if (play.part !== 'no-login') reached.add(hosts);
    if (play.part === 'facts' && tags.gathersFacts) gathered.add(hosts);
  }

  const needed = new Set<string>();
  for (const hosts of reached) {
    const givesFacts = gathered.has(hosts);
    hosts.forEach((host) => {
      world.effects.touches.add(host);
      if (world.down.has(host)) needed.add(host);
      else if (givesFacts) world.facts.add(host);
    });
  }
  run.downNeeds.push(...[...needed].map((host) => ({ host, because: 'in-play' as const })));
}

/** Some versions of Ansible flush every host and some only the limit's, so this takes the worse. */
function flushFacts(world: World, { limit = 'all' }: Invocation): void {
  world.facts.clear();
  for (const host of matchHosts(limit, world.cluster.inventory.members).hosts)
    world.staleFacts.delete(host);
}

export function runPlaybooks(world: World, invocation: Invocation): void {
  const { release, inventory } = world.cluster;
  const tags = new TagFilter(invocation);
  if (tags.unknownTags.length > 0) {
    world.record({
      type: 'unknown',
      reason: `Quorate does not know what the tag ${tags.unknownTags[0]} selects`,
    });
  }
  if (invocation.playbooks.length === 0) world.record({ type: 'no-such-playbook', path: '' });
  const identified = invocation.playbooks.map((path) => ({
    path,
    is: identifyPlaybook(path, release),
  }));
  const missing = identified.filter(({ is }) => is === 'missing');
  // Ansible looks for every playbook before it runs the first.
  for (const { path } of missing) world.record({ type: 'no-such-playbook', path });
  if (missing.length > 0) return;

  if (invocation.flushCache) flushFacts(world, invocation);
  let groupsAreBuilt = hasHosts(inventory, 'k8s_cluster');
  for (const { path, is } of identified) {
    if (is === 'foreign' || is === 'missing') {
      world.record({
        type: 'unknown',
        reason: `${path} is not one of the playbooks that Quorate knows`,
      });
      continue;
    }
    groupsAreBuilt ||= is !== 'facts' || release.behaviour.factsPlaybookValidates;
    const run = startRun(world, is, invocation);
    world.effects.did({ type: 'playbook', playbook: is });
    walkPlays(world, run, tags, groupsAreBuilt);
    if (!invocation.checkMode) MODELS[is](world, run, tags);
    world.runs.push(run);
  }
}
