import { installed } from '../../inventory';
import { allOf, sh } from '../../shell';
import { nothingToUndo } from '../shared/backout';
import { onHosts, type Drafting } from '../shared/drafting';
import { askIfReady, localApiEndpoint } from '../shared/tools';
import { inWave } from '../shared/waves';

// Linux cuts a process's name at 15 characters. The network namespace keeps other pods' programs out.
const STOP_PROGRAMS = sh`pkill --ns 1 --nslist net -x 'kube-apiserver|kube-controller|kube-scheduler'`;
const LEAST_DAYS_LEFT = 30;

function renewOn(draft: Drafting, host: string): void {
  const { cluster } = draft;
  const { kubeConfigDir } = cluster.settings;
  const config = `--config=${kubeConfigDir}/kubeadm-config.yaml`;
  draft.command(
    {
      task: 'renew',
      about: host,
      title: `Renew the certificates on ${host}, and restart its control plane`,
      where: onHosts(host),
      why: 'The programs read their client certificates only when they start; the kubelet starts them again. Root’s kubeconfig is a copy of admin.conf.',
      expected:
        'A line ending in "renewed" for each certificate. "MISSING" is right for those of an etcd that kubeadm does not run.',
      onFailure: 'Touch no other control plane. It is safe to repeat.',
      backout: nothingToUndo('None needed: the same authority signs the new certificates.'),
      estimatedMinutes: 1,
    },
    allOf([
      sh`${installed(cluster, host, 'kubeadm')} certs renew all ${config}`,
      sh`cp --backup=numbered ${`${kubeConfigDir}/admin.conf`} /root/.kube/config`,
      STOP_PROGRAMS,
    ]),
  );
}

function checkServed(draft: Drafting, host: string): void {
  const { cluster } = draft;
  const show = sh`openssl x509 -noout -serial -enddate`;
  const file = `${cluster.settings.kubeCertDir}/apiserver.crt`;
  draft.check(
    {
      task: 'served-certificate',
      about: host,
      title: `Check that ${host} serves the new certificate`,
      where: onHosts(host),
      why: 'A new file proves nothing until the API server serves it.',
      expected: `"will not expire", which means not within ${LEAST_DAYS_LEFT} days; the new date; and "ok".`,
      onFailure:
        'Allow two minutes: the old API server waits one for its watches to end. Touch no other control plane until it is back.',
      estimatedMinutes: 2,
    },
    allOf([
      sh`openssl x509 -in ${file} -noout -checkend ${LEAST_DAYS_LEFT * 86_400}`,
      sh`openssl s_client -connect ${localApiEndpoint(cluster, host)} </dev/null 2>/dev/null | ${show} | grep -Fx "$(${show} -in ${file})"`,
      askIfReady(cluster, host),
    ]),
    { type: 'text', includes: ['will not expire', 'serial', 'notAfter', 'ok'], excludes: [] },
  );
}

export function renew(draft: Drafting): void {
  const hosts = draft.withoutTheDown(draft.intent.renewals);
  if (hosts.length > 0)
    draft.decide('Copies of admin.conf on other machines keep their old date: copy it again.');
  for (const host of hosts) {
    inWave(draft, [host], () => {
      renewOn(draft, host);
      checkServed(draft, host);
    });
  }
}
