// Which hosts a step's recap must list, and which it may.
import { expandHostRange } from '../../inventory';
import { does, ROLE_GROUP, ROLES, type Action, type Plan, type Step } from '../../model';
import { CommandReader, flattened } from '../../simulate';
import { touchedHosts } from './steps';

export function commandsOf(step: Step): Action[] {
  return 'command' in step ? new CommandReader().read(step.command).flatMap(flattened) : [];
}

/** It runs a playbook, Kubespray's or another, by itself or within shell text. */
export function needsRecap(step: Step): boolean {
  if (step.kind !== 'command') return step.kind === 'playbook';
  return does(step, 'playbook') || commandsOf(step).some(({ type }) => type === 'playbook');
}

export function playedHosts({ effects }: Step): string[] {
  const names = effects?.plays.flatMap(({ hosts }) => hosts.names) ?? [];
  return [...new Set(names)].flatMap((name) => expandHostRange(name));
}

/** A command may also reach hosts by ssh, and those are in no recap. */
export function hostsInRecap(step: Step): string[] {
  if (step.kind === 'playbook') return touchedHosts(step);
  const played = new Set(playedHosts(step));
  return touchedHosts(step).filter((host) => played.has(host));
}

/** What each host's or role group's name may stand for, at any time in the plan. */
function hostsByName({ topology }: Plan): Map<string, string[]> {
  const byName = new Map<string, string[]>();
  for (const role of ROLES) {
    const hosts = [...topology.before[role], ...topology.after[role]];
    for (const host of hosts) byName.set(host, [host]);
    byName.set(ROLE_GROUP[role], hosts);
  }
  return byName;
}

/** No other host is within the step's limit. Undefined without one. */
export function hostsWithinLimit(plan: Plan, step: Step): string[] | undefined {
  const limits = commandsOf(step).flatMap((one) =>
    one.type === 'playbook' ? [one.invocation.limit] : [],
  );
  if (limits.length === 0 || limits.includes(undefined)) return undefined;
  const byName = hostsByName(plan);
  const named = limits.flatMap((limit) => limit!.split(',')).map((part) => byName.get(part));
  // Of a pattern, only the simulator can say whom it reaches.
  const within = named.includes(undefined) ? playedHosts(step) : named.flatMap((hosts) => hosts!);
  return within.length > 0 ? [...new Set([...touchedHosts(step), ...within])] : undefined;
}
