import { quorumOf } from '../inventory';
import type { Machine } from '../model';

/** `stopped` and `unstarted` members can be started; a `dead` one has lost its host or its data. */
export type MemberState = 'running' | 'stopped' | 'unstarted' | 'dead';

export interface Member {
  machine: Machine;
  /** Hex; known only where the member list was seen. */
  id?: string;
  name: string;
  state: MemberState;
  learner: boolean;
}

/** One etcd cluster's members, with etcd's own rules for changing them. */
export class Membership {
  constructor(public members: Member[]) {}

  get voters(): Member[] {
    return this.members.filter(({ learner }) => !learner);
  }

  get running(): Member[] {
    return this.voters.filter(({ state }) => state === 'running');
  }

  get notRunning(): string[] {
    return hostsOf(this.voters.filter(({ state }) => state !== 'running'));
  }

  get hasQuorum(): boolean {
    return this.running.length >= quorumOf(this.voters.length);
  }

  find(host: string): Member | undefined {
    return this.members.find(({ machine }) => machine.host === host);
  }

  /** etcd adds a member only while it is connected to every voter. */
  acceptsAdd(): boolean {
    return this.voters.length > 0 && this.notRunning.length === 0;
  }

  /** etcd removes a running member only if those left running are a quorum of those left. */
  acceptsRemoval(member: Member): boolean {
    if (!this.hasQuorum) return false;
    if (member.learner || member.state !== 'running') return true;
    return this.running.length - 1 >= quorumOf(this.voters.length - 1);
  }

  remove(member: Member): void {
    this.members = this.members.filter((other) => other !== member);
  }
}

export function hostsOf(members: readonly Member[]): string[] {
  return members.map(({ machine }) => machine.host);
}
