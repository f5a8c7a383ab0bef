import { listed, type Asked } from '../../model';
import { hostsNamedBy, refusal, type Situation, type Wish } from '../operation';

export function wishOfRenew({ hosts }: Asked<'renew'>, situation: Situation): Wish {
  const { roles, settings } = situation.cluster;
  const renewals = hostsNamedBy(hosts, situation).filter((host) =>
    roles['control-plane'].includes(host),
  );
  if (renewals.length === 0)
    throw refusal(
      situation,
      'hosts',
      `${hosts} names no control plane. A kubelet renews its own certificate.`,
    );
  if (settings.externalCa)
    throw refusal(
      situation,
      'hosts',
      'With kube_external_ca_mode kubeadm cannot renew: have your CA issue the certificates.',
    );
  return { renewals, summary: [`Renew the certificates of ${listed(renewals)}.`] };
}
