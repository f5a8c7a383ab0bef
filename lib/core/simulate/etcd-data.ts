// What moving files does to etcd's data and to the static pods.
import type { Action } from '../model';
import { documentsNamedIn } from './commands/utilities';
import { editDocument } from './edits';
import { controlEtcdService } from './etcd-commands';
import { hostsOf } from './membership';
import { noteLeave } from './transitions';
import type { World } from './world';

type ActionOf<Type extends Action['type']> = Extract<Action, { type: Type }>;

const withoutEndSlash = (path: string): string => path.replace(/\/+$/, '');

function isData({ cluster }: World, path: string): boolean {
  const folder = withoutEndSlash(cluster.settings.etcdDataDir);
  return [folder, `${folder}/member`, `${folder}/*`].includes(withoutEndSlash(path));
}

function setDataAside(world: World, host: string): void {
  world.withOldData.delete(host);
  const exit = world.openExits.get(host);
  if (exit) exit.wiped = true;
  const member = world.etcd.find(host);
  if (!member || member.state === 'unstarted') return;
  if (member.state === 'running') world.record({ type: 'data-in-use', host });
  member.state = 'dead';
  world.moment(`${host} has no data, and is still a member`);
}

/** The host's member becomes the only one, whatever the others hold. */
function startAfresh(world: World, host: string, { snapshot }: ActionOf<'restore'>): void {
  const { etcd, cluster } = world;
  const others = etcd.members.filter(({ machine }) => machine.host !== host);
  const isDown = (one: string): boolean => world.down.has(one);
  world.record({
    type: 'restored',
    host,
    snapshot,
    hadQuorum: world.moments[0]!.quorum !== 'lost',
    dead: hostsOf(others).filter(isDown),
    stillRunning: hostsOf(others.filter(({ state }) => state === 'running')),
  });
  world.effects.did({ type: 'restore' });
  world.passPointOfNoReturn();
  const own = etcd.find(host) ?? { machine: cluster.machine(host), name: host };
  etcd.members = [{ ...own, id: undefined, learner: false, state: 'stopped' }];
  for (const other of hostsOf(others)) {
    world.documents.of('etcd.env').delete(other);
    noteLeave(world, other, 'etcd', false);
    if (!isDown(other)) world.withOldData.add(other);
  }
  world.moment(`${host} is restored as the only member`);
}

export function restore(
  world: World,
  action: ActionOf<'restore'>,
  hosts: readonly string[] | undefined,
): void {
  const [host, another] = hosts ?? [];
  if (host === undefined || another !== undefined)
    return world.record({
      type: 'unknown',
      reason: 'a restore of etcd is followed only on one named host',
    });
  if (action.into !== undefined && !isData(world, action.into)) {
    world.restoredAside.set(host, action);
    return;
  }
  startAfresh(world, host, action);
  if (action.into === undefined)
    controlEtcdService(world, { type: 'etcd-service', verb: 'start' }, [host], false);
}

function moveManifest(
  world: World,
  name: string,
  hosts: readonly string[],
  isIn: boolean,
): boolean {
  if (name === 'etcd.yaml' && world.cluster.settings.etcdDeployment === 'kubeadm') {
    controlEtcdService(
      world,
      { type: 'etcd-service', verb: isIn ? 'start' : 'stop' },
      hosts,
      false,
    );
    return true;
  }
  if (name !== 'kube-apiserver.yaml') return false;
  for (const host of hosts.filter((one) => world.apiServers.has(one))) {
    // A file that was not moved out is another manifest, whose addresses are not known.
    if (isIn && !world.stoppedApiServers.has(host)) return false;
    world.stoppedApiServers[isIn ? 'delete' : 'add'](host);
    world.moment(`API server on ${host} ${isIn ? 'is back' : 'stopped'}`);
  }
  return true;
}

/** Answers whether the move is one that can be followed. */
function isFollowed(
  world: World,
  { from, to }: ActionOf<'move'>,
  hosts: readonly string[],
): boolean {
  const manifests = `${withoutEndSlash(world.cluster.settings.manifestDir)}/`;
  const [isOut, isIn] = [from.startsWith(manifests), `${to}/`.startsWith(manifests)];
  if (isOut !== isIn) return moveManifest(world, from.split('/').at(-1)!, hosts, isIn);
  if (isData(world, from)) {
    for (const host of hosts) setDataAside(world, host);
    return true;
  }
  const restored = world.restoredAside.get(hosts[0]!);
  if (!restored || !isData(world, to) || !from.startsWith(withoutEndSlash(restored.into!)))
    return false;
  startAfresh(world, hosts[0]!, restored);
  return true;
}

export function move(
  world: World,
  action: ActionOf<'move'>,
  hosts: readonly string[] | undefined,
): void {
  if (hosts && isFollowed(world, action, hosts)) return;
  world.record({ type: 'unknown', reason: 'what mv does here is not known' });
  for (const document of documentsNamedIn(`${action.from} ${action.to}`))
    editDocument(world, { type: 'edit', document }, hosts);
}
