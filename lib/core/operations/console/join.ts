// Workers join from their consoles, each as a copy of one that is in the cluster.
import { append, differingSettings, installed } from '../../inventory';
import { AT_THE_NODE, listed } from '../../model';
import { sh } from '../../shell';
import { CANARY_HOLD } from '../add/scale-out';
import { checkWrittenLabels } from '../checks/labels';
import { checkNodes } from '../checks/nodes';
import { applyWritten } from '../label/steps';
import { canaryThenBatches } from '../schedule';
import { nothingToUndo, undoWith } from '../shared/backout';
import { onHosts, type Drafting } from '../shared/drafting';
import { bringBundle, journalNote, nodeScript } from './node-script';

const TOKEN_MINUTES = 30;
// Workers of one set of groups are mostly alike, so a few of each are enough to try.
const MOST_TRIED_OF_A_KIND = 3;

function candidateModels(draft: Drafting, joining: ReadonlySet<string>): string[] {
  const { cluster, down, partial, leaving } = draft;
  const kinds = new Map<string, string[]>();
  const stayingFirst = cluster.roles.worker.toSorted(
    (a, b) => Number(leaving.has(a)) - Number(leaving.has(b)),
  );
  for (const host of stayingFirst) {
    const isUsable = ![joining, down, partial].some((set) => set.has(host));
    if (isUsable && cluster.rolesOf(host).length === 1)
      append(kinds, String(cluster.view.groupNames(host)), host);
  }
  return [...kinds.values()].flatMap((hosts) => hosts.slice(0, MOST_TRIED_OF_A_KIND));
}

/** The worker that each is most like. A rule blocks where there is none, or it differs. */
function modelsOf(draft: Drafting, hosts: readonly string[]): Map<string, string | undefined> {
  const { cluster } = draft;
  const candidates = candidateModels(draft, new Set(hosts));
  const groupsOf = (host: string): string => String(cluster.view.groupNames(host));
  const modelOf = (host: string): string | undefined => {
    const ofItsGroups = candidates.filter((one) => groupsOf(one) === groupsOf(host));
    const inOrder = [...new Set([...ofItsGroups, ...candidates])];
    return inOrder.find((one) => differingSettings(cluster, host, one).length === 0) ?? inOrder[0];
  };
  return new Map(hosts.map((host) => [host, modelOf(host)]));
}

function copy(draft: Drafting, model: string): void {
  bringBundle(draft, [model]);
  draft.command(
    {
      task: 'console-copy',
      about: model,
      title: `Copy the settings of ${model}`,
      where: onHosts(model),
      why: 'Packs the files that Kubespray wrote there, and the checksums of its programs. It changes nothing, and edits made there by hand carry over. The copy holds no key of the Node’s, but may hold a registry’s login.',
      expected: `The last line names \`${AT_THE_NODE.copyOf(model)}\`.`,
      onFailure: 'If the signature fails, run nothing from this bundle.',
      estimatedMinutes: 2,
    },
    nodeScript('copy', model),
  );
}

function makeToken(draft: Drafting, batch: readonly string[], hold: string | undefined): void {
  const { cluster, kubectlHost } = draft;
  const kubeconfig = `--kubeconfig=${cluster.settings.kubeConfigDir}/admin.conf`;
  draft.command(
    {
      task: 'console-token',
      about: batch[0],
      title: `Make a join token for ${listed(batch)}`,
      where: onHosts(kubectlHost),
      why: 'It is typed at the worker’s console, and written nowhere.',
      hold,
      expected: `A token, good for ${TOKEN_MINUTES} minutes. Keep it for the next step, and confirm this one without its output.`,
      onFailure: 'Wait until the API answers, and run it again.',
      backout: nothingToUndo('None needed: it expires.'),
      estimatedMinutes: 1,
    },
    sh`${installed(cluster, kubectlHost, 'kubeadm')} token create ${kubeconfig} ${`--ttl=${TOKEN_MINUTES}m`}`,
  );
}

function joinOne(draft: Drafting, host: string, model: string | undefined): void {
  const then = `, then delete its Node and take ${host} out of the inventory`;
  draft.command(
    {
      task: 'console-join',
      about: host,
      title: `Join ${host} from its console`,
      where: onHosts(host),
      why: 'Checks the machine and asks the mirrors before it changes anything. Then it installs the runtime and the kubelet, asks for the token, and joins. Taints come afterwards, so ordinary pods may land first.',
      expected: `The last line is "${host} has joined". ${journalNote(host)}`,
      onFailure:
        'Fix what the last line names and run it again: it resumes. If the token has expired, make another.',
      backout: undoWith(
        sh`sh ${`${AT_THE_NODE.bundle}/${AT_THE_NODE.script}`} leave ${host}`,
        host,
        then,
      ),
      estimatedMinutes: 5,
    },
    nodeScript('join', host, model),
  );
  draft.partial.delete(host);
}

export function joinFromConsoles(draft: Drafting, hosts: readonly string[]): void {
  const models = modelsOf(draft, hosts);
  const modelsFor = (some: readonly string[]): string[] => [
    ...new Set(some.flatMap((host) => models.get(host) ?? [])),
  ];
  draft.decide(
    'With no SSH, a worker takes its values from the inventory, and the files that Kubespray renders from a worker like it.',
  );
  for (const model of modelsFor(hosts)) copy(draft, model);
  for (const [index, batch] of (draft.wave ? [hosts] : canaryThenBatches(hosts)).entries()) {
    const copies = modelsFor(batch).map((model) => `\`${AT_THE_NODE.copyOf(model)}\``);
    bringBundle(draft, batch, ` Bring ${listed(copies)} too: it is text, so it can be pasted.`);
    makeToken(draft, batch, index === 1 ? CANARY_HOLD : undefined);
    for (const host of batch) joinOne(draft, host, models.get(host));
    applyWritten(draft, batch);
    checkNodes(draft, { ready: batch });
    checkWrittenLabels(draft, batch);
  }
}
