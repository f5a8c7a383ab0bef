import type { Cluster } from '../../model';
import { stringVar } from '../variables/typed';

export function binDir(cluster: Cluster, host: string): string {
  return stringVar(cluster.view, host, 'bin_dir') ?? cluster.settings.binDir;
}

/** A program that Kubespray installs. sudo often drops `bin_dir` from PATH, so the path is full. */
export function installed(cluster: Cluster, host: string, program: string): string {
  return `${binDir(cluster, host)}/${program}`;
}
