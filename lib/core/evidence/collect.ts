import {
  describeCluster,
  endpoint,
  ETCD_PORTS,
  findRelease,
  httpsUrl,
  installed,
  type EtcdClusterName,
} from '../inventory';
import type { Cluster, ClusterRequest } from '../model';
import { commandLine, quote, sh } from '../shell';
import { MARKS } from './marks';
import { rowTemplate, type RowKind } from './rows';

function whereToRun({ etcdHosts, roles }: Cluster): string {
  const both = etcdHosts.filter((host) => roles['control-plane'].includes(host));
  const names = (hosts: readonly string[]): string =>
    hosts
      .slice(0, 5)
      .join(', ')
      .replace(/\p{Cc}/gu, '');
  return both.length > 0
    ? `on one of ${names(both)}`
    : `on one of ${names(roles['control-plane'])} and on one of ${names(etcdHosts)}, and give both outputs`;
}

/** The certificates that exist on `host`. */
function etcdCredentials(cluster: Cluster, host: string): { flags: string[]; key: string } {
  const { etcdDeployment, kubeCertDir, etcdCertDir } = cluster.settings;
  const [ca, cert, key] =
    etcdDeployment === 'kubeadm'
      ? ['ca.crt', 'server.crt', 'server.key'].map((file) => `${kubeCertDir}/etcd/${file}`)
      : ['ca.pem', `admin-${host}.pem`, `admin-${host}-key.pem`].map(
          (file) => `${etcdCertDir}/${file}`,
        );
  return { flags: [`--cacert=${ca}`, `--cert=${cert}`, `--key=${key}`], key: key! };
}

/** The script may be run on any of the hosts, and each has its own certificate. */
function findEtcdctl(cluster: Cluster): string[] {
  const calls = cluster.etcdHosts.map((host) => {
    const { flags, key } = etcdCredentials(cluster, host);
    const program = installed(cluster, host, 'etcdctl');
    return sh`[ -x ${program} ] && [ -r ${key} ]; then\n    env -i ${program} ${flags} "$@"`.text;
  });
  const branches = [...new Set(calls)].map(
    (call, index) => `  ${index === 0 ? 'if' : 'elif'} ${call}`,
  );
  const why = '# etcdctl refuses a setting that is given both as a flag and in the environment.';
  return [why, 'e() {', ...branches, '  else', '    return 127', '  fi', '}'];
}

function askEtcd(cluster: Cluster, which: EtcdClusterName): string {
  const port = ETCD_PORTS[which].client;
  const urls = cluster.etcdHosts.map((host) => {
    const { peerAddress, sshHost } = cluster.machine(host);
    return httpsUrl(peerAddress ?? sshHost, port);
  });
  return sh`  ask_etcd ${httpsUrl('127.0.0.1', port)} ${urls.join(',')}`.text;
}

function etcdPart(cluster: Cluster): string[] {
  if (cluster.etcdHosts.length === 0) return [];
  return [
    ...findEtcdctl(cluster),
    '',
    "# If the local member does not answer, ask the inventory's members directly.",
    'ask_etcd() {',
    '  if e --endpoints="$1" member list >/dev/null 2>&1; then set -- "$1" --cluster; else set -- "$2"; fi',
    '  run "etcdctl member list on $1" e --endpoints="$1" member list -w json',
    '  run "etcdctl alarm list on $1" e --endpoints="$1" alarm list -w json',
    '  run "etcdctl endpoint health on $1" e --endpoints="$1" endpoint health ${2:+"$2"} -w json',
    '  run "etcdctl endpoint status on $1" e --endpoints="$1" endpoint status ${2:+"$2"} -w json',
    '}',
    '',
    'if e version >/dev/null 2>&1; then',
    askEtcd(cluster, 'main'),
    ...(cluster.settings.eventsCluster ? [askEtcd(cluster, 'events')] : []),
    'else',
    `  echo '${MARKS.skipped} etcd: run it as root on an etcd host.'`,
    'fi',
    '',
  ];
}

const asRows = (kind: RowKind): string[] => ['-o', `jsonpath=${rowTemplate(kind)}`];

const KUBECTL_QUESTIONS: [question: string, format: string[]][] = [
  ['version', ['-o', 'json']],
  ['get nodes', ['-o', 'json']],
  ['get pods -A', asRows('Pod')],
  ['get pdb -A', ['-o', 'json']],
  ['get pv', asRows('PersistentVolume')],
  ['get volumeattachments', asRows('VolumeAttachment')],
  ['-n kube-system get pods -l component=kube-apiserver', asRows('ApiServer')],
  ['-n kube-public get configmap cluster-info', ['-o', 'json']],
  ['-n kube-system get configmap kubeadm-config', ['-o', 'json']],
];

/** Each API server and member is asked for the one that it serves; the files are this host's own. */
function certificateExpiry(cluster: Cluster): string[] {
  const { kubeCertDir, kubeConfigDir, apiPort } = cluster.settings;
  const served = (name: string, hosts: readonly string[], port: number): string[] =>
    hosts.map((host) => {
      const { address, sshHost } = cluster.machine(host);
      return sh`  timeout 5 openssl s_client -connect ${endpoint(address ?? sshHost, port)} 2>/dev/null </dev/null | expiry ${name} ${host}`
        .text;
    });
  return [
    'expiry() {',
    '  date=$(openssl x509 -noout -enddate 2>/dev/null) && echo "certificate $1 on $2 $date"',
    '}',
    '',
    'expiries() {',
    ...served('apiserver', cluster.roles['control-plane'], apiPort),
    ...served('etcd', cluster.etcdHosts, ETCD_PORTS.main.client),
    '  for name in ca front-proxy-ca apiserver-kubelet-client apiserver-etcd-client front-proxy-client; do',
    sh`    expiry "$name" "$(uname -n)" 2>/dev/null < ${kubeCertDir}/"$name.crt"`.text,
    '  done',
    '  for name in admin.conf controller-manager.conf scheduler.conf; do',
    sh`    sed -n 's/^ *client-certificate-data: //p' ${kubeConfigDir}/"$name" 2>/dev/null | base64 -d | expiry "$name" "$(uname -n)"`
      .text,
    '  done',
    '  return 0',
    '}',
    '',
  ];
}

function kubernetesPart(cluster: Cluster): string[] {
  const [host] = cluster.roles['control-plane'];
  if (host === undefined) return [];
  const adminConf = `${cluster.settings.kubeConfigDir}/admin.conf`;
  const certificate = `${cluster.settings.kubeCertDir}/apiserver.crt`;
  const questions = KUBECTL_QUESTIONS.map(
    ([question, format]) => `  ask_kubernetes ${commandLine([question, ...format])}`,
  );
  return [
    sh`kubectl=${installed(cluster, host, 'kubectl')}`.text,
    '# On Flatcar Kubespray installs into /opt/bin, whatever bin_dir says.',
    '[ -x "$kubectl" ] || [ ! -x /opt/bin/kubectl ] || kubectl=/opt/bin/kubectl',
    sh`k() { "$kubectl" ${`--kubeconfig=${adminConf}`} --request-timeout=60s "$@"; }`.text,
    '',
    '# Where the API is down, one question is enough.',
    'api_answers() { k --request-timeout=10s get --raw=/api/v1/namespaces/kube-system >/dev/null; }',
    '',
    'ask_kubernetes() {',
    '  # shellcheck disable=SC2086 # $1 is several words',
    '  run "kubectl $1" k $1 "$2" "$3"',
    '}',
    '',
    `if [ ! -r ${quote(adminConf)} ]; then`,
    `  echo '${MARKS.skipped} Kubernetes: run it as root on a control plane.'`,
    "elif run 'kubectl get --raw=/api/v1/namespaces/kube-system' api_answers; then",
    ...questions,
    'fi',
    '',
    ...certificateExpiry(cluster),
    `if [ -r ${quote(certificate)} ]; then`,
    "  run 'certificate expiry' expiries",
    sh`  run 'openssl x509' openssl x509 -in ${certificate} -noout -ext subjectAltName`.text,
    'fi',
    '',
  ];
}

/** A read-only POSIX shell script whose one output holds all the evidence that Quorate uses. */
export function collectScript({ inventory, tag, treatAs }: ClusterRequest): string {
  const cluster = describeCluster(inventory, findRelease(tag, treatAs));
  return [
    '#!/bin/sh',
    '# Gathers evidence for Quorate. It only reads, and prints no Secret and no pod environment.',
    `# Run it as root ${whereToRun(cluster)}:`,
    '#   sh collect.sh > evidence.txt',
    '',
    '# A command that fails is evidence too, so go on even in a shell that was started with -e.',
    'set +e',
    '',
    'run() {',
    `  echo "${MARKS.command} $1"`,
    '  shift',
    '  "$@" 2>&1 </dev/null',
    '  code=$?',
    `  printf '\\n${MARKS.exit} %s\\n' "$code"`,
    '  return "$code"',
    '}',
    '',
    `echo "${MARKS.start} $(date -u +%Y-%m-%dT%H:%M:%SZ)"`,
    '',
    ...etcdPart(cluster),
    ...kubernetesPart(cluster),
    `echo '${MARKS.end}'`,
    '',
  ].join('\n');
}
