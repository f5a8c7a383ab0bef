import { stringVar } from '../../inventory';
import { listed, type Json, type Upgrade } from '../../model';
import { checkApiServer } from '../checks/control-plane';
import { checkEtcdHealth } from '../checks/etcd';
import { checkNodes } from '../checks/nodes';
import { noUndo } from '../shared/backout';
import { SAFE_TO_REPEAT } from '../shared/cluster-run';
import type { Drafting } from '../shared/drafting';
import { coreGroups, gatherFacts, runPlaybook } from '../shared/playbook-runs';
import { whileDrained } from '../shared/service';
import { inWave, packWaves } from '../shared/waves';
import { writeVersion } from './version-edit';

const COMMON = {
  expected: 'The recap shows failed=0 and unreachable=0 for every host in the limit.',
  onFailure: SAFE_TO_REPEAT,
};

function coreVariables(draft: Drafting, controlPlanes: readonly string[]): Record<string, Json> {
  const dnsMode = stringVar(draft.cluster.view, controlPlanes[0]!, 'dns_mode') ?? '';
  const hasOwnDns = ['manual', 'none'].includes(dnsMode);
  if (hasOwnDns)
    draft.decide(
      `With dns_mode ${dnsMode} Kubespray would scale your own CoreDNS to zero, so that is switched off.`,
    );
  return {
    // Without it, a repeat would not uncordon the Node that the failed run left cordoned.
    ...(!controlPlanes.some((host) => draft.wasCordoned(host)) && {
      upgrade_node_always_cordon: true,
    }),
    ...(hasOwnDns && { kubeadm_scale_down_coredns_enabled: false }),
  };
}

function upgradeCore(draft: Drafting, version: string): void {
  const controlPlanes = draft.upHosts(draft.controlPlanes);
  inWave(draft, [...new Set([...controlPlanes, ...draft.upHosts(draft.members)])], () => {
    runPlaybook(
      draft,
      {
        ...COMMON,
        task: 'upgrade-core',
        title: 'Upgrade etcd and the control planes with upgrade-cluster.yml',
        why: 'etcd goes first. Then Kubespray drains, upgrades and uncordons one control plane at a time, and upgrades the add-ons and the network plugin.',
        hold: 'Every check so far has passed, the snapshot is off the host, and no workload uses an API that the new version removes.',
        backout: noUndo('restore the snapshot on the old version: Kubernetes has no downgrade'),
        minutesForHosts: controlPlanes.length * 3,
      },
      {
        playbooks: ['upgrade'],
        only: coreGroups(draft),
        vars: coreVariables(draft, controlPlanes),
      },
    );
    checkEtcdHealth(draft);
    for (const host of controlPlanes) checkApiServer(draft, host, version);
    checkNodes(draft, {
      ready: controlPlanes,
      mayBeCordoned: controlPlanes.filter((host) => draft.wasCordoned(host)),
    });
  });
}

function upgradeWorkers(draft: Drafting, hosts: string[]): void {
  whileDrained(draft, hosts, () =>
    runPlaybook(
      draft,
      {
        ...COMMON,
        task: 'upgrade',
        about: hosts[0],
        title: `Upgrade ${listed(hosts)} with upgrade-cluster.yml`,
        why: 'Upgrades the runtime and the kubelet. Kubespray leaves a cordoned Node cordoned, so a repeat cannot skip the drain.',
        backout: noUndo('remove the host, and join it again on the old version'),
        minutesForHosts: hosts.length * 0.5,
      },
      { playbooks: ['upgrade'], only: hosts, vars: { serial: '100%' } },
    ),
  );
}

export function upgrade(draft: Drafting, { before, to, includesCore, workers }: Upgrade): void {
  const { tag, ansibleCore, ansiblePackage } = draft.cluster.release;
  if (tag !== before.release.tag) {
    draft.decide(
      `Every step runs from a checkout of ${tag}, which needs ansible-core ${ansibleCore.from} or later and below ${ansibleCore.below} (ansible ${ansiblePackage}). Prepare both before the window.`,
    );
  }
  writeVersion(draft, to);
  gatherFacts(draft);
  if (includesCore) upgradeCore(draft, to);
  for (const wave of packWaves(draft, draft.withoutTheDown(workers), 'returns'))
    inWave(draft, wave, () => upgradeWorkers(draft, wave));
}
