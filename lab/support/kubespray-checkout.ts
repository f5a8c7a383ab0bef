import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { openNamespace } from './network-namespace';
import { needProgram } from './programs';

// The plan checks the controller's Ansible itself. Here any version may parse and list.
const ANY_ANSIBLE = { minimal_ansible_version: '2.16.0', maximal_ansible_version: '3.0.0' };

/** The checkout in KUBESPRAY_DIR, with ways to run what changes nothing. There is no network. */
export async function openCheckout(context) {
  if (!process.env.KUBESPRAY_DIR) {
    context.skip('set KUBESPRAY_DIR to a Kubespray checkout, and install its requirements.txt');
  }
  const root = resolve(process.env.KUBESPRAY_DIR);
  const program = needProgram(context, 'ansible-playbook', 'ansible');
  const { folder, run } = await openNamespace(context);
  const read = (path) => readFileSync(join(root, path), 'utf8');
  const { ANSIBLE_COLLECTIONS_PATH } = process.env;
  const env = {
    ANSIBLE_CACHE_PLUGIN: 'memory',
    PYTHONDONTWRITEBYTECODE: '1',
    ANSIBLE_COLLECTIONS_PATH,
  };
  const playbook = (words) => run([program, ...words], { cwd: root, env });

  return {
    folder,
    tag: `v${/^version: (\S+)/m.exec(read('galaxy.yml'))[1]}`,
    /** Before v2.28 the validations are tasks of an installing role, which the lab never runs. */
    hasValidationRole: read('playbooks/boilerplate.yml').includes('validate_inventory'),

    async listHosts([, ...words]) {
      const { ok, output } = await playbook([...words, '--list-hosts']);
      if (!ok) throw new Error(output);
      const plays = output.matchAll(
        /^ {2}play #\d+ \((.*?)\): .*\n.*\n.*hosts \(\d+\):\n((?: {6}\S+\n)*)/gm,
      );
      return [...plays].map(([, pattern, hosts]) => ({
        pattern,
        hosts: hosts.match(/\S+/g) ?? [],
      }));
    },

    /** The command's inventory, limit and variables, with only the validating playbook. */
    validate([, ...words]) {
      const options = words.filter((word) => !word.endsWith('.yml'));
      const local = JSON.stringify({
        ...ANY_ANSIBLE,
        ansible_connection: 'local',
        ansible_become: false,
      });
      return playbook([...options, '-e', local, 'playbooks/boilerplate.yml']);
    },
  };
}
