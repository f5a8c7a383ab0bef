import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { list } from '@/test/evidence/objects';
import { outcomeOf } from './network-namespace';

const TOKEN = 'lab-admin';
const TAKES_STATUS_LATER = ['Pod', 'PodDisruptionBudget'];

/** A real kube-apiserver with no controller and no kubelet, so objects keep the status they are given. */
export class KubeApiServer {
  constructor(etcd, programs) {
    Object.assign(this, { etcd, programs, lab: etcd.lab });
    this.configDir = join(this.lab.folder, 'kubernetes');
    this.kubeconfig = join(this.configDir, 'admin.conf');
  }

  writeFiles() {
    mkdirSync(this.configDir, { recursive: true });
    writeFileSync(join(this.configDir, 'tokens.csv'), `${TOKEN},admin,admin,system:masters\n`);
    const cluster = { server: 'https://127.0.0.1:6443', 'certificate-authority': this.lab.cert };
    const kubeconfig = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'lab', cluster }],
      users: [{ name: 'admin', user: { token: TOKEN } }],
      contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'admin' } }],
      'current-context': 'lab',
    };
    writeFileSync(this.kubeconfig, JSON.stringify(kubeconfig));
  }

  async start() {
    const { cert, key } = this.lab;
    this.writeFiles();
    const options = {
      'bind-address': '127.0.0.1',
      'advertise-address': '192.0.2.11',
      'tls-cert-file': cert,
      'tls-private-key-file': key,
      'etcd-servers': this.etcd.voters.map(this.etcd.clientUrl),
      'etcd-cafile': cert,
      'etcd-certfile': cert,
      'etcd-keyfile': key,
      'endpoint-reconciler-type': 'none',
      'token-auth-file': join(this.configDir, 'tokens.csv'),
      'service-account-issuer': 'https://example.com',
      'service-account-key-file': cert,
      'service-account-signing-key-file': key,
      'service-cluster-ip-range': '203.0.113.0/24',
      // Both wait for controllers that the lab does not run.
      'disable-admission-plugins': 'ServiceAccount,TaintNodesByCondition',
      // The cache wants more of etcd than 3.4 gives.
      'watch-cache': false,
    };
    const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    let ended;
    this.process = this.lab.start([this.programs.apiServer, ...flags]);
    void outcomeOf(this.process).then((outcome) => (ended = outcome));
    while (!(await this.kubectl('get', '--raw=/readyz')).ok) {
      if (ended) throw new Error(`kube-apiserver stopped: ${ended.output.slice(-2000)}`);
      await sleep(500);
    }
  }

  /** Starts again with the etcd members of the moment. */
  async restart() {
    if (this.process.kill('SIGKILL')) await once(this.process, 'exit');
    await this.start();
  }

  kubectl(...words) {
    return this.lab.run([this.programs.kubectl, `--kubeconfig=${this.kubeconfig}`, ...words]);
  }

  async send(objects, ...words) {
    const file = join(this.configDir, 'objects.json');
    writeFileSync(file, JSON.stringify(list(objects)));
    const { ok, output } = await this.kubectl(...words, '--validate=false', '-f', file);
    if (!ok) throw new Error(`kubectl ${words.join(' ')}: ${output}`);
  }

  /** Makes the objects, each with its status, and the namespaces that they need. */
  async create(objects) {
    const named = new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []));
    const namespaces = [...named].map((name) => ({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name },
    }));
    if (namespaces.length > 0) await this.send(namespaces, 'apply', '--server-side');
    await this.send(objects, 'create');
    const withStatus = objects.filter(({ kind }) => TAKES_STATUS_LATER.includes(kind));
    if (withStatus.length > 0) await this.setStatus(withStatus);
  }

  setStatus(objects) {
    return this.send(objects, 'replace', '--subresource=status');
  }

  /** Asks the eviction API, as a drain does. */
  evict(namespace, name) {
    const file = join(this.configDir, `evict-${namespace}-${name}.json`);
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { namespace, name } };
    writeFileSync(file, JSON.stringify(eviction));
    const path = `/api/v1/namespaces/${namespace}/pods/${name}/eviction`;
    // The limit ends kubectl's own retries, where the server says to ask again later.
    return this.kubectl('create', '--request-timeout=5s', `--raw=${path}`, '-f', file);
  }
}
