// A team whose repository holds only its inventory: Kubespray is a collection, and sudo's password is in a vault.
import { stringify } from 'yaml';
import { inKubespray, KUBESPRAY, writeInventory } from '../controller';
import { addressOf, CONTROLLER, TOOLS, type Machines } from '../machines';
import { ADD_WORKER, onHost, type Scenario } from './scenario';

const CHECKOUT = '/root/checkout';
const VAULT_PASSWORD_FILE = '/root/vault-password';
const SUDO_PASSWORD = 'only-in-the-lab';

const PROFILE = {
  via: 'collection',
  vaultPasswordFile: VAULT_PASSWORD_FILE,
  extraVars: ['site.yml'],
};

async function installCollection(machines: Machines): Promise<void> {
  await machines.must(
    CONTROLLER,
    `ln -s ${TOOLS}/ansible/bin/ansible-{galaxy,vault} /usr/local/bin &&
      mv ${KUBESPRAY} ${CHECKOUT} && mkdir -p ${KUBESPRAY}/inventory &&
      mv ${CHECKOUT}/inventory/lab ${KUBESPRAY}/inventory &&
      ansible-galaxy collection install --no-deps --offline ${CHECKOUT}`,
  );
}

async function askForPasswords(machines: Machines): Promise<void> {
  const hosts = machines.running.filter((host) => host !== CONTROLLER);
  const sudoers = "echo 'deploy ALL=(ALL) ALL' >/etc/sudoers.d/deploy";
  for (const host of hosts)
    await machines.must(host, `echo deploy:${SUDO_PASSWORD} | chpasswd && ${sudoers}`);
  // Only Kubespray's own ansible.cfg does without known host keys.
  const addresses = hosts.map(addressOf).join(' ');
  await machines.must(CONTROLLER, `ssh-keyscan ${addresses} >/root/.ssh/known_hosts`);
}

async function setUp(machines: Machines): Promise<void> {
  await installCollection(machines);
  await askForPasswords(machines);
  await machines.write(CONTROLLER, VAULT_PASSWORD_FILE, 'opens-the-vault\n');
  await writeInventory(machines, {
    'quorate.yml': stringify(PROFILE),
    'site.yml': stringify({ ansible_user: 'deploy', node_labels: { 'set-in': 'site.yml' } }),
  });
  const encrypt = `ansible-vault encrypt_string --vault-password-file=${VAULT_PASSWORD_FILE}`;
  await machines.must(
    CONTROLLER,
    inKubespray(
      `${encrypt} --name=ansible_become_password ${SUDO_PASSWORD} >>inventory/lab/site.yml`,
    ),
  );
}

async function putCheckoutBack(machines: Machines): Promise<void> {
  const script = `cp -a ${CHECKOUT}/. . && rm inventory/lab/{quorate,site}.yml`;
  await machines.must(CONTROLLER, inKubespray(script));
}

export const AS_COLLECTION: Scenario = {
  name: 'add-worker-as-collection',
  shape: 'stacked',
  ...ADD_WORKER,
  setUp,
  cleanUp: putCheckoutBack,
  proveAfterwards: onHost('cp1', 'kubectl get nodes -l set-in=site.yml -o name | grep w2'),
};
