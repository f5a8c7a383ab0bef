import { CONFIG_MAPS, OWN_ADDRESS, type Action } from '../model';
import { applySed, UNKNOWN } from '../shell';
import {
  bindAddress,
  CLUSTER_WIDE,
  kubeadmConfigText,
  manifestText,
  type Document,
} from './documents';
import { foreignAddresses } from './references';
import { areListed, restartApiServer } from './transitions';
import type { World } from './world';

type Edit = Extract<Action, { type: 'edit' }>;

function edited(world: World, { program }: Edit, text: string, host: string | undefined): Document {
  const machine = host === undefined ? undefined : world.apiServers.get(host);
  const scripts = program?.scripts.map((script) =>
    script.replaceAll(OWN_ADDRESS, machine ? bindAddress(machine) : UNKNOWN),
  );
  if (!program || !scripts || scripts.some((script) => script.includes(UNKNOWN))) return null;
  return applySed({ ...program, scripts }, text) ?? null;
}

/** With no host given, an edit to a file is taken to be made on each host that has the file. */
export function editDocument(world: World, edit: Edit, hosts: readonly string[] | undefined): void {
  const { document } = edit;
  const copies = world.documents.of(document);
  const isConfigMap = CONFIG_MAPS.some((name) => name === document);
  world.effects.did({ type: 'edit', document });
  if (!isConfigMap && hosts && !areListed(world, hosts)) return;
  const holders = isConfigMap ? [CLUSTER_WIDE] : (hosts ?? [...copies.keys()]);
  const results = new Map<string, Document>();
  for (const holder of holders) {
    const text = world.documents.stored(document, holder);
    if (typeof text !== 'string') continue;
    if (!results.has(text)) results.set(text, edited(world, edit, text, hosts?.[0]));
    const result = results.get(text)!;
    world.documents.edit(document, holder, result);
    if (document === 'kube-apiserver.yaml' && result !== text) restartApiServer(world, holder);
  }
  for (const [before, after] of results) {
    const old = foreignAddresses(world, before);
    for (const address of foreignAddresses(world, after ?? '')) {
      if (!old.includes(address))
        world.record({ type: 'foreign-address', holder: document, address });
    }
  }
  if ([...results.values()].includes(null)) {
    const reason = `what it writes into ${document} cannot be seen; it is judged as if that were right`;
    world.record({ type: 'unknown', reason });
  }
}

/** kubeadm works from the kubeadm-config.yaml file that the last playbook wrote on that host. */
export function runKubeadmPhase(
  world: World,
  { phase }: Extract<Action, { type: 'kubeadm-phase' }>,
  hosts: readonly string[] | undefined,
): void {
  const controlPlanes = hosts ?? world.cluster.roles['control-plane'];
  const document = phase === 'upload-config' ? 'kubeadm-config' : 'kube-apiserver.yaml';
  world.effects.did({ type: 'edit', document });
  for (const host of phase === 'upload-config' ? controlPlanes.slice(0, 1) : controlPlanes) {
    const source = world.kubeadmFiles.get(host);
    if (!source) continue;
    if (phase === 'upload-config') {
      world.documents.write('kubeadm-config', [CLUSTER_WIDE], kubeadmConfigText(source, host));
    } else {
      world.documents.write('kube-apiserver.yaml', [host], manifestText(source));
      restartApiServer(world, host);
    }
  }
}
