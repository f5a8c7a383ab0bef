import type { Change, ConfigMapName } from '../../model';

/** Writes the change that fixes a drift, or nothing where no change can safely be offered. */
export interface Fixes {
  /** Removes every forgotten member, and then joins the etcd hosts that are missing. */
  matchMembers(): Change | undefined;
  rebuild(host: string): Change | undefined;
  /** For Nodes that the inventory lists and the cluster lacks. */
  join(hosts: string[]): Change | undefined;
  deleteNode(name: string): Change | undefined;
  /** The live name of each host's Node. */
  setNodeNames(names: ReadonlyMap<string, string>): Change | undefined;
  rewriteEtcdServers(hosts: string[]): Change | undefined;
  repoint(name: ConfigMapName, address: string): Change | undefined;
}

const none = (): undefined => undefined;

/** For rules, which only name a drift. */
export const NO_FIXES: Fixes = {
  matchMembers: none,
  rebuild: none,
  join: none,
  deleteNode: none,
  setNodeNames: none,
  rewriteEtcdServers: none,
  repoint: none,
};
