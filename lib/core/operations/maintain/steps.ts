import { listed, type OnHosts } from '../../model';
import { Shell } from '../../shell';
import { checkApiServer } from '../checks/control-plane';
import { checkEtcdHealth } from '../checks/etcd';
import { undoByHand } from '../shared/backout';
import { onHosts, type Drafting } from '../shared/drafting';
import { moveLeadership } from '../shared/etcd-commands';
import { whileDrained } from '../shared/service';
import { inWave, packWaves } from '../shared/waves';
import { reboot } from './reboot';

function doTheWork(draft: Drafting, hosts: string[], { run, manual }: OnHosts<'maintain'>): void {
  const common = {
    about: hosts[0],
    why: 'The change asks for it.',
    onFailure: 'Keep the host drained until it is put right, and take out no other.',
    backout: undoByHand('Undo it by hand.'),
  };
  if (run !== undefined) {
    const title = `Run the command on ${listed(hosts)}`;
    const text = {
      task: 'work',
      title,
      expected: 'Exit status 0.',
      estimatedMinutes: 5 * hosts.length,
    };
    draft.ownCommand({ ...common, ...text, where: onHosts(...hosts) }, new Shell(run));
  }
  if (manual !== undefined) {
    const expected = 'The work is done, and each host is running again.';
    draft.manual({
      ...common,
      task: 'work-by-hand',
      title: `On ${listed(hosts)}: ${manual}`,
      expected,
      estimatedMinutes: 30,
    });
  }
}

function maintainWave(draft: Drafting, hosts: string[], asked: OnHosts<'maintain'>): void {
  // A control plane or a member is always alone in its wave.
  const host = hosts[0]!;
  const isMember = draft.isMember(host);
  draft.busy = new Set(hosts);
  whileDrained(draft, hosts, () => {
    if (isMember) moveLeadership(draft, host);
    doTheWork(draft, hosts, asked);
    if (asked.reboot) reboot(draft, hosts, asked.reboot);
    if (isMember) checkEtcdHealth(draft);
    if (draft.cluster.rolesOf(host).includes('control-plane')) checkApiServer(draft, host);
  });
  draft.busy = new Set();
}

export function maintain(draft: Drafting): void {
  for (const asked of draft.intent.maintenance) {
    const hosts = draft.withoutTheDown(asked.matched);
    for (const wave of packWaves(draft, hosts, 'returns'))
      inWave(draft, wave, () => maintainWave(draft, wave, asked));
  }
}
