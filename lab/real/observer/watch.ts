import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { addressOf, CONTROLLER, ending, succeeded, type Machines } from '../machines';
import type { Layout } from '../shapes';
import { kubectlOn } from './cluster';
import type { Seen, WatchSettings } from './seen';

/** No scenario removes this worker. */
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

/** Made while the cluster is whole, so that a snapshot has it too. */
export async function prepareForWrites(machines: Machines, controlPlane: string): Promise<void> {
  const manifest = '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"observer"}}';
  await machines.must(controlPlane, `${kubectlOn(controlPlane)} replace --force -f -`, manifest);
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
  const start = (program: string, host: string): (() => Promise<string>) => {
    const argv = [
      process.execPath,
      '--import=tsx',
      join(import.meta.dirname, program),
      settingsFile,
    ];
    const child = machines.startBeside(host, argv);
    const ended = ending(child, (text) => machines.log(text.replace(/^.*"write".*\d}\n/gm, '')));
    return async () => {
      child.stdin.end();
      return succeeded(await ended, program);
    };
  };
  const stopWatcher = start('watcher.ts', CONTROLLER);
  let stopWriter = start('writer.ts', WRITER);
  const outputs: Promise<string>[] = [];
  const stopBooting = machines.bootWhatStops((host) => {
    if (host !== WRITER) return;
    outputs.push(stopWriter());
    stopWriter = start('writer.ts', WRITER);
  });
  await sleep(SETTLING_MS);

  return async () => {
    await sleep(SETTLING_MS);
    await stopBooting();
    const printed = await Promise.all([...outputs, stopWriter(), stopWatcher()]);
    const seen: Seen[] = printed
      .flatMap((text) => text.match(/.+/g) ?? [])
      .map((line) => JSON.parse(line));
    return seen.sort((a, b) => a.at - b.at);
  };
}
