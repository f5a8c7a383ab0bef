import { describeCluster } from '../cluster';
import { CommandReader, documentsNamedIn, onlyReads } from '../commands';
import { cached } from '../inventory/collections';
import type { Action } from '../model/action';
import type { Cluster } from '../model/cluster';
import type { DraftStep } from '../model/draft-step';
import type { Effects } from '../model/plan';
import type { EndState, Trace } from '../model/trace';
import { commandLine } from '../render/shell';
import { foldHosts } from '../text/host-list';
import { act, visitHosts, type Setting } from './actions';
import { changeInventory } from './inventory-step';
import { hostsOf } from './membership';
import { lastInstalls, reviveReinstalled, saysReinstalled } from './rebuilds';
import { findCutOff, findMismatches, writeInitialDocuments } from './references';
import type { StartingPoint } from './starting-point';
import { StepEffects, World } from './world';

export type { StartingPoint };

function actionsOf(step: DraftStep, reader: CommandReader): Action[] {
  switch (step.kind) {
    case 'playbook':
      return reader.read(commandLine(step.argv));
    case 'command':
    case 'check':
      return reader.read(step.command);
    case 'manual':
      // What a person does cannot be followed, but what they say they edit is no longer known.
      return documentsNamedIn(step.title).map((document) => ({ type: 'edit', document }));
    case 'inventory':
      return [];
  }
}

/** Where a step cannot be followed, its words are all that there is to go by. */
function wordsOf(step: DraftStep, actions: readonly Action[]): string {
  if (step.kind === 'manual') return step.title;
  const isUnknown = (action: Action): boolean =>
    action.type === 'unknown' || (action.type === 'remote' && action.actions.some(isUnknown));
  if (step.kind !== 'command' || !actions.some(isUnknown)) return '';
  return [...(step.where.on === 'hosts' ? step.where.hosts : []), step.command].join(' ');
}

/** Looks a Node name up in every inventory of the plan, the latest first. */
function nodeFinder(world: World, start: Cluster): Setting['hostOfNode'] {
  return (name) => {
    for (const cluster of new Set([world.cluster, start])) {
      const goesBy = (host: string): boolean => cluster.machine(host).nodeName === name;
      const host =
        cluster.rolesOf(name).length > 0 && goesBy(name) ? name : cluster.hosts.find(goesBy);
      if (host !== undefined) return host;
    }
    return undefined;
  };
}

/** Plays and steps share the list of each pattern. */
const folded = cached(foldHosts);

function summarise({ touches, delegates, restarts, plays }: StepEffects): Effects {
  return {
    touches: foldHosts([...touches]),
    delegates: [...delegates].filter((host) => !touches.has(host)),
    restarts: [...restarts],
    plays: plays.map(({ name, pattern, hosts }) => ({ name, pattern, hosts: folded(hosts) })),
  };
}

function endState(world: World): EndState {
  return {
    cluster: world.cluster,
    holders: {
      'control-plane': [...world.nodes['control-plane']],
      etcd: hostsOf(world.etcd.members),
      worker: [...world.nodes.worker],
      'calico-rr': [...world.nodes['calico-rr']],
    },
    eventsMembers: hostsOf(world.eventsEtcd.members),
    wiped: world.wiped,
    cordoned: [...world.drained].filter((host) => world.hasNode(host) && !world.wiped.has(host)),
    down: world.down,
    exits: world.exits,
    mismatches: findMismatches(world),
  };
}

function runCommands(world: World, actions: Action[], setting: Setting): void {
  const { hosts } = setting;
  if (hosts) {
    visitHosts(world, hosts);
    const wiped = hosts.filter((host) => world.wiped.has(host));
    if (wiped.length > 0 && !actions.every(onlyReads)) {
      world.record({ type: 'runs-on-wiped-host', hosts: wiped });
    }
  }
  for (const action of actions) act(world, action, setting);
}

/** Works out what Kubespray and etcd would do with the steps, from their commands alone. */
export function simulate(start: StartingPoint, steps: readonly DraftStep[]): Trace {
  const world = new World(start);
  const { release } = start.cluster;
  writeInitialDocuments(world);
  world.moment('before the change');

  const inventories = steps.flatMap((step) => (step.kind === 'inventory' ? [step.after] : []));
  const shared = {
    together: false,
    hostOfNode: nodeFinder(world, start.cluster),
    leavesInventory: (host: string): boolean =>
      inventories.length > 0 &&
      !describeCluster(inventories.at(-1)!, release).etcdHosts.includes(host),
  };
  const reader = new CommandReader();
  const actionsByStep = steps.map((step) => actionsOf(step, reader));
  const lastInstall = lastInstalls(actionsByStep);
  const effects = new Map<string, Effects>();
  let cutOff = new Set(findCutOff(world).map(({ holder }) => holder));

  for (const [index, step] of steps.entries()) {
    world.step = { id: step.id, number: index + 1 };
    world.effects = new StepEffects();
    if (step.kind === 'inventory') changeInventory(world, describeCluster(step.after, release));
    const actions = actionsByStep[index]!;
    const said = wordsOf(step, actions);
    if (said) world.record({ type: 'said', text: said });
    reviveReinstalled(
      world,
      (host) => (lastInstall.get(host) ?? -1) >= index || saysReinstalled(said, host),
    );
    const hosts = step.where.on === 'hosts' ? step.where.hosts : undefined;
    runCommands(world, actions, { ...shared, hosts });
    world.finishRestarts();
    if (step.kind !== 'inventory' && step.kind !== 'manual')
      effects.set(step.id, summarise(world.effects));

    if (actions.every(onlyReads)) continue;
    const losses = findCutOff(world);
    for (const lost of losses)
      if (!cutOff.has(lost.holder)) world.record({ type: 'cut-off', ...lost });
    cutOff = new Set(losses.map(({ holder }) => holder));
  }
  const { runs, events, moments, pointOfNoReturn } = world;
  return { runs, events, moments, effects, pointOfNoReturn, end: endState(world) };
}
