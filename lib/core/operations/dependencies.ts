import type { Arrival, Cluster, Departure, Intent, Machine } from '../model';

function addressesOfMachine(machine: Machine): string[] {
  const own = [machine.address, machine.bindAddress].filter((address) => address !== null);
  return [...own, `${machine.sshHost} ${machine.sshPort}`];
}

function addressesOfArrival({ vars }: Arrival): string[] {
  const text = (name: string): string | undefined => {
    const value = vars.get(name);
    return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
  };
  const sshHost = text('ansible_host') ?? text('ansible_ssh_host');
  const ssh = sshHost && `${sshHost} ${text('ansible_port') ?? text('ansible_ssh_port') ?? '22'}`;
  const own = ['ip', 'access_ip', 'ip6', 'access_ip6'].map(text);
  return [...own, ssh].filter((address) => address !== undefined);
}

/** Marks each arrival that cannot join until a departure has freed its name, address or seat. */
export function orderAfterDepartures(cluster: Cluster, intent: Intent): Arrival[] {
  const movable = intent.departures.filter((one) => !one.addFirst && one.roles.length > 0);
  const byName = new Map(movable.map((departure) => [departure.host, departure]));
  const byAddress = new Map<string, Departure>();
  for (const departure of movable) {
    for (const address of addressesOfMachine(cluster.machine(departure.host))) {
      byAddress.set(address, departure);
    }
  }

  const dependencyOf = (arrival: Arrival): Arrival['waitsFor'] => {
    if (byName.has(arrival.host)) return { host: arrival.host, reason: 'name' };
    const holder = addressesOfArrival(arrival)
      .map((address) => byAddress.get(address))
      .find((departure) => departure !== undefined);
    if (holder) return { host: holder.host, reason: 'address' };
    const replaced = arrival.replaces === undefined ? undefined : byName.get(arrival.replaces);
    if (replaced?.down) return { host: replaced.host, reason: 'down' };
    return replaced?.memberGone ? { host: replaced.host, reason: 'member-gone' } : arrival.waitsFor;
  };
  return intent.arrivals.map((arrival) => ({ ...arrival, waitsFor: dependencyOf(arrival) }));
}
