import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { addressOf } from '@/test/plans';

// etcd counts a peer as active only after five seconds of connection.
const SETTLING_MS = 6500;

/** Real etcd processes with TLS, each on its host's own address. */
export class EtcdCluster {
  processes = new Map();
  voters = [];
  lastChange = 0;

  constructor(lab, clientPort, peerPort) {
    Object.assign(this, { lab, clientPort, peerPort });
  }

  clientUrl = (host) => `https://${addressOf(host)}:${this.clientPort}`;
  peerUrl = (host) => `https://${addressOf(host)}:${this.peerPort}`;

  ask(host, ...words) {
    const { etcdctl, cert, key } = this.lab;
    const tls = [`--cacert=${cert}`, `--cert=${cert}`, `--key=${key}`];
    const timeouts = ['--dial-timeout=2s', '--command-timeout=3s'];
    return this.lab.run([
      etcdctl,
      ...tls,
      ...timeouts,
      `--endpoints=${this.clientUrl(host)}`,
      ...words,
    ]);
  }

  start(host, state = 'existing') {
    const { etcd, cert, key, folder } = this.lab;
    const options = {
      name: host,
      'data-dir': this.dataOf(host, folder),
      'listen-client-urls': this.clientUrl(host),
      'advertise-client-urls': this.clientUrl(host),
      'listen-peer-urls': this.peerUrl(host),
      'initial-advertise-peer-urls': this.peerUrl(host),
      'initial-cluster': this.voters.map((one) => `${one}=${this.peerUrl(one)}`),
      'initial-cluster-state': state,
    };
    for (const side of ['', 'peer-']) {
      options[`${side}cert-file`] = cert;
      options[`${side}key-file`] = key;
      options[`${side}trusted-ca-file`] = cert;
      options[`${side}client-cert-auth`] = true;
    }
    const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    this.processes.set(host, this.lab.start([etcd, ...flags], { stdio: 'ignore' }));
    this.lastChange = Date.now();
  }

  /** A host that joins again starts with no data, as a wiped machine does. */
  generations = new Map();
  dataOf(host, folder) {
    return join(folder, `${host}-${this.clientPort}-${this.generations.get(host) ?? 0}`);
  }

  async stop(host) {
    const child = this.processes.get(host);
    this.processes.delete(host);
    this.lastChange = Date.now();
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }

  async found(hosts) {
    this.voters = [...hosts];
    for (const host of hosts) this.start(host, 'new');
    await this.untilServing();
  }

  running = () => [...this.processes.keys()].filter((host) => this.voters.includes(host));

  settle() {
    return sleep(Math.max(0, this.lastChange + SETTLING_MS - Date.now()));
  }

  async write(host, tries) {
    for (let left = tries; left > 0; left--) {
      if ((await this.ask(host, 'put', 'probe', 'value')).ok) return true;
      await sleep(200);
    }
    return false;
  }

  async untilServing() {
    for (const host of this.running()) {
      if (!(await this.write(host, 15))) throw new Error(`etcd on ${host} takes no write`);
    }
    this.lastChange = Date.now();
  }

  /** The members by peer URL, or undefined where etcd will not say. */
  async members(host = this.running()[0]) {
    const { ok, output } = host ? await this.ask(host, 'member', 'list') : {};
    if (!ok) return undefined;
    const rows = output
      .trim()
      .split('\n')
      .map((line) => line.split(', '));
    const hostAt = (url) => this.lab.hosts.find((one) => this.peerUrl(one) === url);
    return rows.map(([id, , , url]) => ({ id, host: hostAt(url) }));
  }

  async change(through, ...words) {
    let outcome;
    // Kubespray retries too: a member that has just started does not count at once.
    for (let left = 12; left > 0; left--) {
      outcome = await this.ask(through, 'member', ...words);
      if (outcome.ok) return;
      await sleep(1000);
    }
    throw new Error(`etcd refused member ${words.join(' ')}: ${outcome.output}`);
  }

  async add(host) {
    await this.change(this.running()[0], 'add', host, `--peer-urls=${this.peerUrl(host)}`);
    this.generations.set(host, (this.generations.get(host) ?? 0) + 1);
    this.voters.push(host);
  }

  async remove(host) {
    const { id } = (await this.members()).find((member) => member.host === host);
    await this.change(
      this.running().find((one) => one !== host),
      'remove',
      id,
    );
    this.voters = this.voters.filter((one) => one !== host);
  }

  /** Takes note of what a command of the plan has done to the membership. */
  async readVoters(through) {
    this.voters = (await this.members(through))?.map(({ host }) => host) ?? this.voters;
  }
}
