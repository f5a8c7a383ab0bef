import type { Playbook, Release } from '../../model';
import { PLAYBOOK_FILE } from './playbooks';

function filesOf({ behaviour }: Release): Map<string, Playbook> {
  const files = new Map<string, Playbook>();
  for (const [playbook, file] of Object.entries(PLAYBOOK_FILE) as [Playbook, string][]) {
    files.set(file, playbook);
    // The files at the root only import these.
    if (!file.includes('/')) files.set(`playbooks/${file.replaceAll('-', '_')}`, playbook);
  }
  if (behaviour.hasUnderscorePlaybooks) {
    files.set('remove_node.yml', 'remove-node').set('upgrade_cluster.yml', 'upgrade');
  }
  return files;
}

const stem = (path: string): string =>
  path
    .replace(/^.*\//, '')
    .replace(/\.ya?ml$/, '')
    .replaceAll('_', '-');

/** The file that a path with one of Kubespray's playbook names was probably meant to be. */
export function intendedFile(path: string): string | undefined {
  const name = stem(path).replace('internal-', '');
  return Object.values(PLAYBOOK_FILE).find((file) => stem(file) === name);
}

/** `foreign` is a playbook of the author's own; `missing` has Kubespray's name and is not there. */
export function identifyPlaybook(path: string, release: Release): Playbook | 'missing' | 'foreign' {
  const files = filesOf(release);
  const parts = path.replace(/^(\.\/)+/, '').split('/');
  // Anything before these is the way to the checkout.
  const inCheckout = parts.slice(parts.at(-2) === 'playbooks' ? -2 : -1).join('/');
  const collectionName = /^kubernetes_sigs\.kubespray\.(\w+)$/.exec(path)?.[1];
  const known = files.get(collectionName ? `playbooks/${collectionName}.yml` : inCheckout);
  if (known) return known;
  const exists =
    inCheckout === 'playbooks/internal_facts.yml' && release.behaviour.hasInternalFacts;
  return !exists && intendedFile(path) ? 'missing' : 'foreign';
}
