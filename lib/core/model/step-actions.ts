// Questions about what a step means. Nothing reads its id or its words for that.
import type { Finding } from './finding';
import type { Membership } from './host-state';
import type { Playbook, Step, StepAction } from './step';

type Meant = Pick<Step, 'actions'>;

export function does({ actions = [] }: Meant, ...types: StepAction['type'][]): boolean {
  return actions.some(({ type }) => types.includes(type));
}

export function hostsOfActions({ actions = [] }: Meant, ...types: StepAction['type'][]): string[] {
  const hosts = actions.flatMap((one) =>
    'hosts' in one && types.includes(one.type) ? one.hosts : [],
  );
  return [...new Set(hosts)];
}

/** The hosts that these actions add or remove in that way. */
export function hostsMovedBy(actions: readonly StepAction[], what: Membership): string[] {
  const hosts = actions.flatMap((one) => ('what' in one && one.what === what ? one.hosts : []));
  return [...new Set(hosts)];
}

export function runsPlaybook({ actions = [] }: Meant, ...playbooks: Playbook[]): boolean {
  return actions.some((one) => one.type === 'playbook' && playbooks.includes(one.playbook));
}

export function removesHosts(step: Meant): boolean {
  return does(step, 'leave', 'wipe') || runsPlaybook(step, 'remove-node', 'reset');
}

/** It adds or removes an etcd member, or takes a host out. A blind repeat can do harm. */
export function changesMembership(step: Meant): boolean {
  const addsMember = step.actions?.some((one) => one.type === 'join' && one.what !== 'node');
  return addsMember === true || removesHosts(step);
}

/** "Quorate could not check 2 steps."; undefined where it checked them all. */
export function uncheckedText(findings: readonly Finding[]): string | undefined {
  const count = findings.filter(({ rule }) => rule === 'unknown-command').length;
  return count > 0 ? `Quorate could not check ${count} step${count === 1 ? '' : 's'}.` : undefined;
}

/** What to say of a plan in which no join or removal was found. */
export function noMovesText({ findings }: { findings: readonly Finding[] }): string {
  return uncheckedText(findings) ?? 'No host joins or leaves.';
}

/** It shows that the controller's inventory is the planned one. */
export function restsOnChecksum({ kind, task }: Step): boolean {
  return kind === 'inventory' || task === 'hosts-file';
}
