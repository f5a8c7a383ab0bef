import type { Outage, StepRef, TraceEvent } from '../model';

/** For each host, the place of the last event that puts it in service. */
function lastReturns(events: readonly TraceEvent[]): Map<string, number> {
  const last = new Map<string, number>();
  for (const [index, event] of events.entries()) {
    if (event.type === 'joined' && event.role !== 'etcd') last.set(event.host, index);
    if (event.type === 'back') for (const host of event.hosts) last.set(host, index);
  }
  return last;
}

/** Who is out of service together. A host that leaves for good counts until its Node is deleted. */
export function outagesIn(events: readonly TraceEvent[]): Outage[] {
  const returnsAt = lastReturns(events);
  const hasLeft = new Set(
    events.flatMap((event) => (event.type === 'left' && event.role !== 'etcd' ? event.host : [])),
  );
  const outages: Outage[] = [];
  /** Each host that is out, and whether it was drained first. */
  const out = new Map<string, boolean>();
  let grownIn: StepRef | undefined;

  const notePeak = (index: number): void => {
    const hosts = grownIn ? [...out.keys()] : [];
    const returning = hosts.filter(
      (host) => !hasLeft.has(host) || (returnsAt.get(host) ?? -1) >= index,
    );
    if (grownIn)
      outages.push({
        step: grownIn,
        hosts,
        returning,
        undrained: hosts.filter((host) => !out.get(host)),
      });
    grownIn = undefined;
  };
  const takeOut = (host: string, isDrained: boolean, step: StepRef): void => {
    if (out.has(host)) return;
    out.set(host, isDrained);
    grownIn = step;
  };
  const release = (host: string, index: number): void => {
    if (out.has(host)) notePeak(index);
    out.delete(host);
  };

  for (const [index, event] of events.entries()) {
    if (event.type === 'taken-out')
      for (const host of event.hosts) takeOut(host, event.how === 'drain', event.step);
    if (event.type === 'back') for (const host of event.hosts) release(host, index);
    if (event.type === 'joined' && event.role !== 'etcd') release(event.host, index);
    if (event.type !== 'left' || event.role === 'etcd' || !event.wasUp) continue;
    takeOut(event.host, false, event.step);
    if ((returnsAt.get(event.host) ?? -1) < index) release(event.host, index);
  }
  notePeak(events.length);
  return outages;
}
