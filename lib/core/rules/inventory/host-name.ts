import type { InventoryRule, Report } from '../rule';
import { listOf, nodesOf, whereListed } from './nodes';

const LABEL = '[a-z0-9]+(?:-+[a-z0-9]+)*';
const ACCEPTED = new RegExp(`^${LABEL}(?:\\.${LABEL})*$`);

const isAccepted = (name: string): boolean => ACCEPTED.test(name);

export const hostName: InventoryRule = {
  id: 'host-name',
  title: 'Node names are ones that Kubespray accepts',
  severity: 'block',
  firesWhen:
    "A node's inventory name is not a lower-case DNS name, or a `name=value` line was read as a host.",
  why: 'Kubespray asserts on the inventory name, whatever `kube_override_hostname` says.',
  fix: 'Use lower-case letters, digits, `-` and `.`, and put the address in `ansible_host`.',
  upstream: ['roles/kubernetes/preinstall/tasks/0040-verify-settings.yml'],
  checkInventory(view) {
    const reports: Report[] = [];
    const refused = nodesOf(view).filter((host) => !isAccepted(host) && !host.includes('='));
    if (refused[0] !== undefined) {
      const suggestion = refused[0]
        .toLowerCase()
        .replace(/[^a-z0-9.]+/g, '-')
        .replace(/^-|-$/g, '');
      const example = isAccepted(suggestion) ? `, such as ${suggestion} for ${refused[0]}` : '';
      reports.push({
        severity: 'block',
        message: `Kubespray refuses the ${refused.length > 1 ? 'names' : 'name'} ${listOf(refused)}: a name may hold only lower-case letters, digits, "-" and ".", and each part must start and end with a letter or digit.`,
        fix: `Choose another inventory name${example}. Setting kube_override_hostname does not help.`,
        hosts: refused,
        at: whereListed(view, refused[0]),
      });
    }

    const assignments = [...view.inventory.hosts.keys()].filter((host) => host.includes('='));
    if (assignments.length > 0) {
      // What follows the "=" may be a password.
      const names = assignments.map((host) => `${host.split('=')[0]}=…`);
      reports.push({
        severity: 'block',
        message: `Ansible reads ${listOf(names)} as ${names.length > 1 ? 'host names' : 'a host name'}, and sets no variable.`,
        fix: 'Move variables to a section such as [all:vars].',
        at: whereListed(view, assignments[0]),
      });
    }
    return reports;
  },
};
