import { memberLabel } from '../evidence';
import type { Finding } from '../model';
import { eventsOf, hostsIn } from './plan/trace-queries';
import type { PlanContext } from './rule';

/** These rules take the simulated etcd members for the real ones. */
const REST_ON_MEMBERS = new Set([
  'control-plane-not-first',
  'etcd-quorum',
  'etcd-restart-pause',
  'unreachable-host',
  'wrong-playbook',
  'incomplete-removal',
  'incomplete-change',
]);

/**
 * Leaves out what only follows from a member list that does not match the inventory. It does so
 * only while `etcd-membership-drift` blocks, so the verdict never changes.
 */
export function withoutKnockOns(findings: Finding[], { live, trace }: PlanContext): Finding[] {
  const isBlocked = findings.some(
    ({ rule, severity }) => rule === 'etcd-membership-drift' && severity === 'block',
  );
  if (!isBlocked) return findings;

  const { members, unjoined } = live.etcd;
  const unmatched = members.filter(({ host }) => host === null);
  const strays = unmatched.map(memberLabel);
  // A living member with no host, beside a host with no member, is most likely that host.
  const isMismatch = unjoined.length > 0 && unmatched.some(({ health }) => health !== 'unhealthy');
  const doubted = new Set([...strays, ...unjoined, ...hostsIn(eventsOf(trace, 'refused'))]);

  return findings.filter(({ rule, step, hosts = [] }) => {
    // A stray member does not "leave": the inventory never had it.
    if (rule === 'incomplete-removal' && hosts.some((host) => strays.includes(host))) return false;
    const isLostAlready = rule === 'etcd-quorum' && step === undefined;
    if (!isMismatch || !REST_ON_MEMBERS.has(rule) || isLostAlready) return true;
    return !hosts.some((host) => doubted.has(host));
  });
}
