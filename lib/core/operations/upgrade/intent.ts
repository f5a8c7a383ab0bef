import { runningVersion } from '../../evidence';
import { isNode } from '../../inventory';
import type { Asked } from '../../model';
import { hostsNamedBy, type Situation, type Wish } from '../operation';

const bare = (version: string): string => version.replace(/^v/, '');

export function wishOfUpgrade(asked: Asked<'upgrade'>, situation: Situation): Wish {
  const { cluster, before, live } = situation;
  const to = bare(asked.kubeVersion);
  const from = asked.from
    ? bare(asked.from)
    : (runningVersion(live) ?? before.settings.kubeVersion);
  const named = asked.hosts === undefined ? cluster.hosts : hostsNamedBy(asked.hosts, situation);
  const isWorker = (host: string): boolean =>
    isNode(cluster, host) && !cluster.rolesOf(host).includes('control-plane');
  const upgrade = {
    before,
    from,
    to,
    includesCore: asked.hosts === undefined,
    workers: named.filter(isWorker),
  };
  const [old, tag] = [before.release.tag, cluster.release.tag];
  const what = upgrade.includesCore
    ? `Upgrade Kubernetes${from ? ` from ${from}` : ''}`
    : 'Upgrade the remaining workers';
  return {
    upgrade,
    summary: [`${what} to ${to}${old === tag ? '' : `, and Kubespray from ${old} to ${tag}`}.`],
  };
}
