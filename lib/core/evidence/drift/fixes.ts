import type { Change } from '../../model/change';
import type { EtcdMemberReport } from '../../model/live';
import type { LiveEtcd } from '../live/etcd';

/** Writes the change that mends a drift, or nothing where no change can safely be offered. */
export interface Fixes {
  removeMember(etcd: LiveEtcd, member: EtcdMemberReport): Change | undefined;
  rebuild(host: string): Change | undefined;
  joinMember(host: string): Change | undefined;
  joinWorker(host: string): Change | undefined;
  setNodeName(host: string, name: string): Change | undefined;
  rewriteEtcdServers(hosts: string[]): Change | undefined;
}

const none = (): undefined => undefined;

/** For rules, which only name a drift. */
export const NO_FIXES: Fixes = {
  removeMember: none,
  rebuild: none,
  joinMember: none,
  joinWorker: none,
  setNodeName: none,
  rewriteEtcdServers: none,
};
