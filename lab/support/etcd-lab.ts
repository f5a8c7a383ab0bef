import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { addressOf } from '@/test/plans';
import { numbered } from '@/test/proof/scenario';
import { EtcdCluster } from './etcd-cluster';
import { openNamespace } from './network-namespace';
import { findProgram, needProgram } from './programs';

// pgrep would also find the API servers of other tests.
const OWN_PROCESSES = 'pgrep() { command pgrep --ns $$ --nslist net "$@"; }\n';
const AS_HOST = fileURLToPath(new URL('etcd-as-host.js', import.meta.url));
const HOSTS = [...numbered('cp', 6), ...numbered('e', 5)];

/** One self-signed certificate serves as the CA and for every member, under Kubespray's file names. */
async function issueCertificates({ folder, must }, openssl) {
  const certs = join(folder, 'ssl');
  const [cert, key] = [join(certs, 'ca.pem'), join(certs, 'ca-key.pem')];
  const names = ['127.0.0.1', ...HOSTS.map(addressOf)].map((address) => `IP:${address}`);
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=lab';
  mkdirSync(certs);
  await must([
    openssl,
    ...request.split(' '),
    '-addext',
    `subjectAltName=${names}`,
    '-out',
    cert,
    '-keyout',
    key,
  ]);
  for (const host of HOSTS) {
    symlinkSync(cert, join(certs, `admin-${host}.pem`));
    symlinkSync(key, join(certs, `admin-${host}-key.pem`));
  }
  return { certs, cert, key };
}

export async function openEtcdLab(context) {
  const etcd = needProgram(context, 'etcd', 'etcd-server');
  const etcdctl = needProgram(context, 'etcdctl', 'etcd-client');
  const openssl = needProgram(context, 'openssl');
  const namespace = await openNamespace(context);
  for (const host of HOSTS) await namespace.addAddress(addressOf(host));

  const bin = join(namespace.folder, 'bin');
  mkdirSync(bin);
  symlinkSync(etcdctl, join(bin, 'etcdctl'));
  // Before etcd 3.5, `snapshot status` belongs to etcdctl.
  symlinkSync(findProgram('etcdutl') ?? etcdctl, join(bin, 'etcdutl'));
  const { certs, cert, key } = await issueCertificates(namespace, openssl);
  const tls = `--cacert=${cert} --cert=${cert} --key=${key}`;
  writeFileSync(join(bin, 'etcdctl.sh'), `#!/bin/sh\netcdctl ${tls} "$@"\n`, { mode: 0o755 });
  const lab = { ...namespace, etcd, etcdctl, cert, key, hosts: HOSTS };

  return {
    main: new EtcdCluster(lab, 2379, 2380),
    events: new EtcdCluster(lab, 2383, 2382),
    /** With these in the inventory, a plan's commands use the lab's programs and certificates. */
    vars: { bin_dir: bin, etcd_cert_dir: certs },
    tls,
    /** Runs a step as written, but for the folder that takes the snapshot. */
    runStep: ({ command, where }) =>
      namespace.run([
        process.execPath,
        AS_HOST,
        addressOf(where.hosts[0]),
        OWN_PROCESSES + command.replace('"/root/', `"${namespace.folder}/`),
      ]),
  };
}

/** Adds, removes, starts and stops members until the real cluster is as the moment says. */
export async function bringTo(cluster, { voters, up }) {
  for (const host of cluster.voters.filter((one) => !voters.includes(one)))
    await cluster.remove(host);
  for (const host of voters.filter((one) => !cluster.voters.includes(one))) await cluster.add(host);

  const starting = up.filter((host) => !cluster.processes.has(host));
  for (const host of starting) cluster.start(host);
  if (starting.length > 0) await cluster.untilServing();
  for (const host of [...cluster.processes.keys()]) {
    if (!up.includes(host)) await cluster.stop(host);
  }
}

/** What a client finds. Quorum is given time to return where it is expected. */
export async function observe(cluster, { label, quorum }) {
  const [host] = cluster.running();
  const writes = host !== undefined && (await cluster.write(host, quorum === 'lost' ? 2 : 15));
  const voters = writes
    ? (await cluster.members(host)).map((member) => member.host)
    : cluster.voters;
  return { label, writes, voters: voters.toSorted() };
}

export function predicted({ label, quorum, voters }) {
  return { label, writes: quorum !== 'lost', voters: voters.toSorted() };
}
