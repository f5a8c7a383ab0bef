import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { addressOf, ending, succeeded, type Machines } from '../machines';
import type { Layout } from '../shapes';
import { kubectlOn } from './cluster';
import type { Seen, WatchSettings } from './watcher';

/** No scenario changes this worker. */
const WRITER = 'w1';
const SETTLING_MS = 3000;

function apiCredentials(machines: Machines, host: string): WatchSettings['api'] {
  const config = parse(readFileSync(machines.path(host, 'etc/kubernetes/admin.conf'), 'utf8'));
  const decoded = (text: string): string => Buffer.from(text, 'base64').toString();
  return {
    ca: decoded(config.clusters[0].cluster['certificate-authority-data']),
    cert: decoded(config.users[0].user['client-certificate-data']),
    key: decoded(config.users[0].user['client-key-data']),
  };
}

function etcdCredentials(machines: Machines, host: string): WatchSettings['etcd'] {
  const wrapper = readFileSync(machines.path(host, 'usr/local/bin/etcdctl.sh'), 'utf8');
  const read = (flag: string): string => {
    const file = new RegExp(`--${flag} (\\S+)`).exec(wrapper)![1]!;
    return readFileSync(machines.path(host, file), 'utf8');
  };
  return { ca: read('cacert'), cert: read('cert'), key: read('key') };
}

/** Starts to write and to watch. The answer stops that, and gives all that was seen. */
export async function watch(
  machines: Machines,
  before: Layout,
  after: Layout,
): Promise<() => Promise<Seen[]>> {
  const stays = (hosts: string[], later: string[]): string =>
    hosts.findLast((host) => later.includes(host) && machines.running.includes(host))!;
  const controlPlane = stays(before.controlPlanes, after.controlPlanes);
  const witness = stays(before.etcd, after.etcd);
  const manifest = '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"observer"}}';
  await machines.must(controlPlane, `${kubectlOn(controlPlane)} replace --force -f -`, manifest);

  const members = [...before.etcd, ...after.etcd];
  const settings: WatchSettings = {
    kubeletConfig: machines.path(WRITER, 'etc/kubernetes/kubelet.conf'),
    api: apiCredentials(machines, controlPlane),
    etcd: etcdCredentials(machines, witness),
    addresses: Object.fromEntries(members.map((host) => [host, addressOf(host)])),
    witness,
    cgroup: `quorate-lab/${machines.run}`,
  };
  const settingsFile = join(machines.folder, 'watch.json');
  writeFileSync(settingsFile, JSON.stringify(settings), { mode: 0o600 });
  const watcher = join(import.meta.dirname, 'watcher.ts');
  const argv = [process.execPath, '--import=tsx', watcher, settingsFile];
  const child = machines.startBeside(WRITER, argv);
  const ended = ending(child, (text) => machines.log(text.replace(/^.*"write".*\d}\n/gm, '')));
  await sleep(SETTLING_MS);

  return async () => {
    await sleep(SETTLING_MS);
    child.stdin.end();
    const lines = succeeded(await ended, 'The watcher')
      .trim()
      .split('\n');
    return lines.map((line) => JSON.parse(line));
  };
}
