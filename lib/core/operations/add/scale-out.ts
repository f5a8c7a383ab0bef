import { listed } from '../../model';
import { sh } from '../../shell';
import { checkWrittenLabels } from '../checks/labels';
import { checkNodes } from '../checks/nodes';
import { canaryThenBatches } from '../schedule';
import { undoWith, type Backout } from '../shared/backout';
import type { Drafting } from '../shared/drafting';
import {
  gatherFacts,
  playbookArgv,
  previewOnce,
  runPlaybook,
  type RunOptions,
} from '../shared/playbook-runs';

/** The first control plane, where a play that new workers depend on runs only there. */
function companions(draft: Drafting): string[] {
  const { settings, roles } = draft.cluster;
  const first = roles['control-plane'].slice(0, 1);
  const needsUpload = settings.etcdDeployment === 'kubeadm' && settings.nodesUseEtcd;
  if (needsUpload) {
    draft.decide(
      `${listed(first)} is in the limit: with kubeadm etcd and this network plugin, new workers fetch etcd certificates that only a play on a control plane uploads.`,
    );
  }
  if (settings.downloadsOnce) {
    draft.decide(
      `${listed(first)} is in the limit: download_run_once is on, and the play that fills the download cache runs there.`,
    );
  }
  return needsUpload || settings.downloadsOnce ? first : [];
}

export const CANARY_HOLD =
  'The canary is Ready with its labels and taints, and a test pod on it resolves DNS and reaches a pod on another node.';

function backoutOf(draft: Drafting, batch: readonly string[]): Backout {
  const vars = { node: batch.join(','), skip_confirmation: true };
  const command = sh`${playbookArgv(draft, { playbooks: ['remove-node'], vars })}`;
  return undoWith(command, undefined, `, then take ${listed(batch)} out of the inventory`);
}

export function scaleOut(draft: Drafting, hosts: readonly string[]): void {
  gatherFacts(draft);
  const { settings, release } = draft.cluster;
  const isLimited = !(settings.hardenedKubelet && release.behaviour.hardeningNeedsAllHosts);
  if (!isLimited) {
    draft.decide(
      `scale.yml runs on every worker, because on ${release.tag} a hardened kubelet cannot be set up under a limit.`,
    );
  }
  const batches = isLimited && !draft.wave ? canaryThenBatches(hosts) : [hosts];
  for (const [index, batch] of batches.entries()) {
    const only = isLimited ? [...batch, ...companions(draft)] : undefined;
    const options: RunOptions = { playbooks: ['scale'], only };
    const isCanary = index === 0 && batches.length > 1;
    previewOnce(draft, options);
    runPlaybook(
      draft,
      {
        task: 'join',
        about: batch[0],
        title: `Join ${listed(batch)} with scale.yml${isCanary ? ', as the canary' : ''}`,
        why: `Installs the runtime and kubelet and joins the cluster. ${isLimited ? 'The limit keeps the run off the other workers. ' : ''}Taints are applied after the join, so ordinary pods may land first.`,
        hold: index === 1 ? CANARY_HOLD : undefined,
        expected: 'The recap shows failed=0 and unreachable=0 for every host in the limit.',
        onFailure: 'Fix the task that failed and run the same command again: it is safe to repeat.',
        backout: backoutOf(draft, batch),
        minutesForHosts: (only ?? draft.cluster.roles.worker).length * 0.5,
      },
      options,
    );
    for (const host of batch) draft.partial.delete(host);
    checkNodes(draft, { ready: batch });
    checkWrittenLabels(draft, batch);
  }
}
