// What the controller holds: Kubespray, Ansible, Quorate, the inventory and a load balancer.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addressOf, CONTROLLER, savedFolder, TOOLS, type Ended, type Machines } from './machines';
import { BALANCER, downloadsOfBoth, SHAPES, VERSIONS, type Shape } from './shapes';

export const KUBESPRAY = '/root/kubespray';
export const HOSTS_FILE = 'inventory/lab/hosts.ini';
export const PLAYBOOK = `ansible-playbook -i ${HOSTS_FILE} -b`;

export interface Checkouts {
  kubespray?: string;
  ansible?: string;
}

const WHOLE_OUTPUT = { maxBuffer: Infinity };

async function unpack(machines: Machines, folder: string, archive: Buffer): Promise<void> {
  await machines.must(CONTROLLER, `mkdir -p ${folder} && tar -xo -C ${folder}`, archive);
}

function archiveOf(checkouts: Checkouts, name: keyof Checkouts, tag: string): Buffer {
  const checkout = checkouts[name];
  if (!checkout) throw new Error(`Give --${name} with a git checkout that has the tag ${tag}.`);
  return execFileSync('git', ['-C', checkout, 'archive', tag], WHOLE_OUTPUT);
}

export async function setUpController(
  machines: Machines,
  tag: string,
  checkouts: Checkouts,
): Promise<void> {
  const { ansible } = VERSIONS[tag]!;
  await unpack(machines, KUBESPRAY, archiveOf(checkouts, 'kubespray', tag));
  if (ansible) await unpack(machines, '/opt/ansible', archiveOf(checkouts, 'ansible', ansible));
  await machines.write(CONTROLLER, '/root/lab-key', readFileSync(join(TOOLS, 'key')));
  const setUp = join(TOOLS, 'node/set-up-controller.sh');
  await machines.must(CONTROLLER, `${setUp} ${ansible ? '/opt/ansible' : ''}`);
  await switchMitogen(machines, true);
}

export async function switchMitogen(machines: Machines, isWanted: boolean): Promise<void> {
  await machines.must(CONTROLLER, `${isWanted ? 'touch' : 'rm -f'} /root/use-mitogen`);
}

/** Takes a copy of the build, so that the checkout can be worked on meanwhile. */
export async function installQuorate(machines: Machines, project: string): Promise<void> {
  const words = ['-c', '-C', project, 'bin', 'dist', 'package.json'];
  await unpack(machines, '/root/quorate', execFileSync('tar', words, WHOLE_OUTPUT));
}

export async function writeInventory(
  machines: Machines,
  files: Record<string, string>,
): Promise<void> {
  for (const [name, text] of Object.entries(files))
    await machines.write(CONTROLLER, join(KUBESPRAY, 'inventory/lab', name), text);
}

/** Puts another saved cluster's Kubespray in place, and keeps this one's inventory. */
export async function takeCheckoutOf(machines: Machines, other: string, own: Shape): Promise<void> {
  const source = join(savedFolder(other), CONTROLLER, KUBESPRAY);
  const archive = execFileSync(
    'tar',
    ['-c', '-C', source, '--exclude=./inventory', '.'],
    WHOLE_OUTPUT,
  );
  await machines.must(
    CONTROLLER,
    inKubespray('find . -mindepth 1 -maxdepth 1 ! -name inventory -exec rm -r {} +'),
  );
  await unpack(machines, KUBESPRAY, archive);
  await writeInventory(machines, {
    'group_vars/all/downloads.yml': downloadsOfBoth(own, SHAPES[other]!),
  });
}

export function readInventory(machines: Machines): Record<string, string> {
  const folder = machines.path(CONTROLLER, join(KUBESPRAY, 'inventory/lab'));
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const files = names.filter((name) => /^(hosts\.ini|(group_vars\/.*|\w+)\.yml)$/.test(name));
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

/** From here on, hosts take SSH only from the bastion, and Ansible logs in as an ordinary user. */
export async function goThroughBastion(machines: Machines): Promise<void> {
  const address = addressOf('bastion');
  const listing = `\n[bastion]\nbastion ansible_host=${address}\n`;
  await machines.startBlank('bastion');
  await switchMitogen(machines, false);
  await machines.must(CONTROLLER, `cat >>${KUBESPRAY}/${HOSTS_FILE}`, listing);
  await writeInventory(machines, { 'group_vars/all/user.yml': 'ansible_user: deploy\n' });
  await machines.must(
    CONTROLLER,
    `iptables-legacy -A OUTPUT -p tcp --dport 22 ! -d ${address} -j DROP`,
  );
}

/** Playbooks give way to the nodes, which on real machines would have processors of their own. */
export const inKubespray = (script: string): string =>
  `cd ${KUBESPRAY} && renice -n 5 $$ >/dev/null && ${script}`;

export function onController(machines: Machines, script: string): Promise<Ended> {
  return machines.attempt(CONTROLLER, inKubespray(script));
}

/** The external balancer is nginx on the controller. */
export async function setBackends(machines: Machines, hosts: string[]): Promise<void> {
  const servers = hosts.map((host) => `server ${addressOf(host)}:6443;`);
  const config = `load_module ${TOOLS}/debian/usr/lib/nginx/modules/ngx_stream_module.so;
daemon off; pid /run/balancer.pid; worker_shutdown_timeout 10s; events {}
stream {
  upstream api { ${servers.join(' ')} }
  server { listen ${BALANCER.port}; proxy_pass api; proxy_connect_timeout 1s; }
}`;
  const unit = `[Service]
ExecStart=${TOOLS}/debian/usr/sbin/nginx -e stderr -c /etc/balancer.conf
ExecReload=kill -HUP $MAINPID
[Install]
WantedBy=multi-user.target`;
  await machines.write(CONTROLLER, '/etc/balancer.conf', config);
  await machines.write(CONTROLLER, '/etc/systemd/system/balancer.service', unit);
  await machines.must(
    CONTROLLER,
    'systemctl enable balancer && systemctl reload-or-restart balancer',
  );
}
