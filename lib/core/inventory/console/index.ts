import type { Cluster, NodeHost, NodeJob, NodeVerb } from '../../model';
import { declaredAddresses } from '../cluster/machine';
import { foldersOf, STEPS_OF } from './steps';
import { Worker } from './worker';

export { differingSettings, unsupportedSettings } from './obstacles';

export function nodeWork(
  cluster: Cluster,
  host: string,
  verb: NodeVerb,
): Pick<NodeJob, 'folders' | 'steps'> {
  const worker = new Worker(cluster, host);
  return { folders: foldersOf(worker), steps: STEPS_OF[verb](worker) };
}

export function nodeHost({ view, machine }: Cluster, host: string): NodeHost {
  const { nodeName, sshHost } = machine(host);
  return { host, nodeName, ip: declaredAddresses(view, host).ip, sshHost };
}
