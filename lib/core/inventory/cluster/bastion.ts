import type { Cluster, Profile } from '../../model';
import { quote } from '../../shell';
import { isSetByUser, stringVar } from '../variables/typed';

const BASTION = 'bastion';
const KEY = 'ansible_ssh_private_key_file';
const NO_HOST_KEY_CHECK = '-o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no';
/** ssh hands a ProxyCommand to a shell, so only such text is written into it. */
const PLAIN_WORD = /^[\w~/:.][\w@~/:.+-]*$/;

/** A value that Quorate cannot read, such as an encrypted one, is left for Ansible to fill in. */
function bastionSetting({ view }: Cluster, name: string): string | undefined {
  if (!isSetByUser(view, BASTION, name)) return undefined;
  const value = stringVar(view, BASTION, name) ?? '';
  return PLAIN_WORD.test(value) ? value : `{{ hostvars.${BASTION}.${name} | quote }}`;
}

/** The jump uses the key of the host that it leads to, not the bastion's own. */
function keyOption({ inventory, view, hosts }: Cluster): string {
  const keyOf = (host: string): string | undefined =>
    isSetByUser(view, host, KEY) ? stringVar(view, host, KEY) : inventory.profile?.privateKey;
  const [key, ...others] = new Set(hosts.map(keyOf));
  if (key !== undefined && others.length === 0 && PLAIN_WORD.test(key)) return `-i ${key}`;
  // Ansible then fills it in for each host, exactly where it would for Kubespray.
  return `{{ '-i ' ~ ${KEY} if ${KEY} is defined else '' }}`;
}

/** Kubespray reaches hosts through `bastion` by a role default, which plain `ansible` never loads. */
export function bastionOptions(cluster: Cluster): string[] {
  const { inventory, view, hosts } = cluster;
  if (!inventory.hosts.has(BASTION) || inventory.profile?.bastion) return [];
  const hasOwnRoute = (host: string): boolean => isSetByUser(view, host, 'ansible_ssh_common_args');
  if (hosts.every(hasOwnRoute)) return [];

  const user = bastionSetting(cluster, 'ansible_user');
  const address = bastionSetting(cluster, 'ansible_host') ?? BASTION;
  const port = bastionSetting(cluster, 'ansible_port') ?? '22';
  const destination = user === undefined ? address : `${user}@${address}`;
  const sshArguments = (...key: string[]): string => {
    const jump = ['ssh', NO_HOST_KEY_CHECK, '-W %h:%p', `-p ${port}`, ...key, destination];
    return `-o ProxyCommand="${jump.join(' ')}"`;
  };

  const withKey = sshArguments(keyOption(cluster));
  if (!withKey.includes('{{')) return [`--ssh-common-args=${withKey}`];
  // Ansible templates a variable and not an option, but -e would outrank a host's own route.
  if (hosts.some(hasOwnRoute)) return [`--ssh-common-args=${sshArguments()}`];
  return [`--extra-vars=${JSON.stringify({ ansible_ssh_common_args: withKey })}`];
}

/** The profile's bastion. Kubespray's default for this variable would outrank --ssh-common-args. */
export function jumpOptions({ bastion, privateKey, via }: Profile): string[] {
  if (!bastion) return [];
  const [destination, port = '22'] = bastion.split(':');
  const jump = [
    'ssh',
    // A new container knows no host's key.
    ...(via === 'container' ? [NO_HOST_KEY_CHECK] : []),
    `-W %h:%p -p ${port}`,
    ...(privateKey ? [`-i ${PLAIN_WORD.test(privateKey) ? privateKey : quote(privateKey)}`] : []),
    destination,
  ];
  const route = `-o ProxyCommand=${JSON.stringify(jump.join(' '))}`;
  return [`--extra-vars=${JSON.stringify({ ansible_ssh_common_args: route })}`];
}
