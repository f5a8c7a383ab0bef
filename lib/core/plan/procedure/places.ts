// On which host of the inventory a pasted command runs.
import { countTogether, describeCluster, readInventory, textFile } from '../../inventory';
import { hostNameSchema, InputError, type Cluster, type ProcedurePart } from '../../model';
import type { Piece } from './split';

const RUNS_ANSIBLE = /(?:^|[\s;&|(/])ansible(?:-playbook)? /;
/** What makes a shell ready for Ansible. */
const SETS_UP = /^(?:cd|source|\.|export) |^\w+=(?:"[^"]*"|'[^']*'|\S*)$/;

/** The cluster as each inventory of the procedure lists it. A faulty one is refused later. */
function clustersOf(start: Cluster, parts: readonly ProcedurePart[]): Cluster[] {
  const { hostsFile } = start.inventory.source;
  const edited = parts.flatMap((part) => {
    if (!('hosts' in part)) return [];
    try {
      const inventory = readInventory({ hostsFile, files: [textFile(hostsFile, part.hosts)] });
      return describeCluster(inventory, start.release);
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
  return [start, ...edited];
}

/** Each name by which a prompt or `ssh` may call a host. One that two hosts share names neither. */
function hostsByName(clusters: readonly Cluster[]): Map<string, string | undefined> {
  const byName = new Map<string, string | undefined>();
  for (const { hosts, machine } of clusters) {
    for (const host of hosts) {
      const { nodeName, sshHost, address } = machine(host);
      for (const name of [host.split('.')[0]!, nodeName, sshHost, address ?? host])
        byName.set(name, byName.has(name) && byName.get(name) !== host ? undefined : host);
    }
  }
  for (const host of clusters.flatMap(({ hosts }) => hosts)) byName.set(host, host);
  return byName;
}

/** The answer is undefined for the Ansible controller. */
export function placeFinder(
  start: Cluster,
  parts: readonly ProcedurePart[],
  pieces: readonly Piece[],
): (piece: Piece) => string | undefined {
  const commands = pieces.filter(({ is, machine }) => is === 'command' && machine);
  if (commands.length === 0) return () => undefined;
  const byName = hostsByName(countTogether(() => clustersOf(start, parts)));
  const hostCalled = (name = ''): string | undefined =>
    byName.get(name) ?? byName.get(name.split('.')[0]!.replace(/^\d+$/, ''));
  const controllers = new Set(
    commands.filter(({ text }) => RUNS_ANSIBLE.test(text)).map(({ machine }) => machine!.name),
  );

  return ({ text, machine }) => {
    if (!machine) return undefined;
    const host = hostCalled(machine.name) ?? hostCalled(machine.login);
    if (controllers.has(machine.name)) {
      // The controller is often a cluster host too.
      return RUNS_ANSIBLE.test(text) || SETS_UP.test(text) ? undefined : host;
    }
    // What was typed after `ssh` to a stranger must never run on the controller instead.
    return host ?? hostNameSchema.safeParse(machine.login).data;
  };
}
