import { cached, describeCluster, foldHosts } from '../inventory';
import type {
  Action,
  Cluster,
  DraftStep,
  Effects,
  EndState,
  Machine,
  StepAction,
  Trace,
  TracedStep,
} from '../model';
import { commandLine } from '../shell';
import { act, visitHosts, type Setting } from './actions';
import { expectationAt, listedBy, verifiedBy, type Check } from './checks';
import { CommandReader, flattened, isOnlyComment, onlyReads } from './commands';
import { precautionsIn, readManualStep } from './commands/prose';
import { changeInventory } from './inventory-step';
import { hostsOf } from './membership';
import { outagesIn } from './outages';
import { lastInstalls, reviveReinstalled, saysReinstalled } from './rebuilds';
import { findCutOff, findMismatches, writeInitialDocuments } from './references';
import type { StartingPoint } from './starting-point';
import { StepEffects, World } from './world';

export type { StartingPoint };

function actionsOf(step: DraftStep, reader: CommandReader): Action[] {
  switch (step.kind) {
    case 'playbook':
      return reader.read(commandLine(step.argv));
    case 'check':
      return reader.read(step.command);
    case 'command': {
      const actions = reader.read(step.command);
      const isFollowed = actions.flatMap(flattened).every(({ type }) => type !== 'unknown');
      if (isFollowed || isOnlyComment(step.command)) return actions;
      // Where a command cannot be followed, its words are all that there is to go by.
      const hosts = step.where.on === 'hosts' ? step.where.hosts : [];
      return [...actions, ...precautionsIn([...hosts, step.command].join(' '))];
    }
    case 'manual':
      return readManualStep(step.title);
    case 'inventory':
      return [];
  }
}

/** Each machine has a shell of its own: a variable set on one is not set on another. */
function readSteps(steps: readonly DraftStep[], { form }: StartingPoint): Action[][] {
  const readers = new Map<string, CommandReader>();
  return steps.map((step) => {
    const machine = step.where.on === 'hosts' ? step.where.hosts.join() : '';
    if (!readers.has(machine)) readers.set(machine, new CommandReader(form));
    return actionsOf(step, readers.get(machine)!);
  });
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
    cordoned: [...world.cordoned].filter((host) => world.hasNode(host) && !world.wiped.has(host)),
    idleMembers: hostsOf(
      [...world.etcd.members, ...world.eventsEtcd.members].filter(
        ({ machine, state, learner }) =>
          !world.down.has(machine.host) &&
          !world.away.has(machine.host) &&
          (learner || state === 'stopped' || state === 'unstarted'),
      ),
    ),
    unseen: [...world.away].map(([host, how]) => ({ host, how })),
    stoppedApiServers: [...world.stoppedApiServers],
    withOldCertificates: [...world.withOldCertificates],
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
    const isHarmless = (one: Action): boolean =>
      onlyReads(one) || ['reboot', 'power-off', 'node-script'].includes(one.type);
    if (wiped.length > 0 && !actions.every(isHarmless)) {
      world.record({ type: 'runs-on-wiped-host', hosts: wiped });
    }
  }
  for (const action of actions) act(world, action, setting);
}

const withoutRepeats = (action: StepAction): StepAction =>
  'hosts' in action ? { ...action, hosts: [...new Set(action.hosts)] } : action;

/** A host that is not in the inventory in force goes by its first entry, or else its last. */
function hostNames(world: World, start: Cluster): Parameters<typeof verifiedBy>[2] {
  const machineOf = (host: string, inForce: Cluster): Machine | undefined =>
    [inForce, start, world.cluster]
      .find(({ inventory }) => inventory.hosts.has(host))
      ?.machine(host);
  return {
    node: (host, inForce) => machineOf(host, inForce)?.nodeName ?? host,
    peer: (host, inForce) => {
      const machine = machineOf(host, inForce) ?? world.everSeen.find((one) => one.host === host);
      return machine?.peerAddress ?? null;
    },
  };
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
  const actionsByStep = readSteps(steps, start);
  const lastInstall = lastInstalls(actionsByStep);
  const names = hostNames(world, start.cluster);
  const traced: TracedStep[] = [];
  const checks = new Map<TracedStep, Check>();
  const done: StepAction[] = [];
  let cutOff = new Set(findCutOff(world).map(({ holder }) => holder));

  for (const [index, step] of steps.entries()) {
    world.step = { id: step.id, number: index + 1 };
    world.effects = new StepEffects();
    if (step.kind === 'inventory') changeInventory(world, describeCluster(step.after, release));
    const actions = actionsByStep[index]!;
    reviveReinstalled(
      world,
      (host) => (lastInstall.get(host) ?? -1) >= index || saysReinstalled(actions, host),
    );
    const hosts = step.where.on === 'hosts' ? step.where.hosts : undefined;
    runCommands(world, actions, { ...shared, hosts });
    world.finishRestarts();
    const one: TracedStep = {
      step: world.step,
      hosts,
      text: 'command' in step ? step.command : undefined,
      commands: actions.flatMap(flattened),
      actions: [...world.effects.actions.values()].map(withoutRepeats),
      verifies: [],
    };
    if (step.kind !== 'inventory' && step.kind !== 'manual') one.effects = summarise(world.effects);
    const listed = listedBy(one.commands);
    if (step.kind === 'check') {
      const isUnstated = listed && step.expectation.type === 'read-by-person';
      const expectation =
        (isUnstated && expectationAt(world, listed, done, names.node)) || step.expectation;
      one.expectation = expectation;
      if (listed) checks.set(one, { listed, expectation, inForce: world.cluster });
    }
    traced.push(one);
    done.push(...one.actions);

    // What a lost quorum or a reboot cuts off comes back with it.
    if (actions.every(onlyReads) || world.away.size > 0 || world.etcd.running.length === 0)
      continue;
    const losses = findCutOff(world);
    for (const lost of losses)
      if (!cutOff.has(lost.holder)) world.record({ type: 'cut-off', ...lost });
    cutOff = new Set(losses.map(({ holder }) => holder));
  }
  for (const [one, check] of checks) one.verifies = verifiedBy(check, done, names);
  const { runs, events, moments, pointOfNoReturn } = world;
  return {
    runs,
    events,
    moments,
    steps: traced,
    outages: outagesIn(events),
    pointOfNoReturn,
    end: endState(world),
  };
}
