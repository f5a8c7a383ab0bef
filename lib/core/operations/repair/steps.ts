import { checkEtcdMembers } from '../checks/etcd';
import type { Drafting } from '../shared/drafting';
import { removeMemberByHand } from '../shared/etcd-commands';
import { rejoinMember, stopMember } from '../shared/member-service';

/** All the broken go before any comes back: etcd takes no new member while one is dead. */
export function repair(draft: Drafting): void {
  const { repairs } = draft.intent;
  for (const host of repairs) {
    stopMember(draft, host);
    if (!draft.isMember(host)) continue;
    removeMemberByHand(draft, host, 'main');
    draft.members = draft.members.filter((member) => member.host !== host);
    checkEtcdMembers(draft);
  }
  for (const host of repairs) rejoinMember(draft, host);
}
