import { isBlindSpot, isSetByUser, PLAN_VARIABLES } from '../../inventory';
import type { RunView } from '../../model';
import type { InventoryRule, Report } from '../rule';
import { alikeNodes, identifiesHost } from './alike-nodes';
import { affected, listOf, membersOf, nodesOf, whereSet } from './nodes';

export const unknownVariable: InventoryRule = {
  id: 'unknown-variable',
  title: 'The values that the plan depends on are known',
  severity: 'acknowledge',
  firesWhen:
    'A value that the plan depends on is encrypted or cannot be evaluated, or a file encrypted whole could override it.',
  why: 'Quorate never decrypts, runs a lookup or gathers facts. A wrong path or etcd type would make the commands wrong.',
  fix: 'Write the value in plain text, or check it on the controller and say so in the acknowledgement.',
  checkInventory(view) {
    const encryptedFiles = new Set<string>();
    const reports = PLAN_VARIABLES.flatMap((name) => {
      const causes = hostsToAsk(view, name).flatMap((hosts) => {
        const resolution = view.resolve(hosts[0], name);
        if (resolution.state !== 'unknown') return [];
        for (const file of resolution.encryptedFiles ?? []) encryptedFiles.add(file);
        if (!resolution.winner || resolution.presumed !== undefined) return [];
        // A default is unknown only through a variable that is reported itself.
        return isSetByUser(view, hosts[0], name) ? [{ hosts, reason: resolution.reason }] : [];
      });
      return unevaluated(view, name, causes);
    });
    return [...reports, ...encrypted([...encryptedFiles].filter((one) => !isBlindSpot(one)))];
  },
};

type Hosts = [string, ...string[]];

/** Sets of hosts, of which the first answers for all. */
function hostsToAsk(view: RunView, name: string): Hosts[] {
  if (!identifiesHost(name)) return alikeNodes(view);
  if (view.plain(name)) return [];
  const hosts = name.startsWith('etcd_') ? membersOf(view, 'etcd') : nodesOf(view);
  return hosts.map((host) => [host]);
}

/** A value may refer to one that is encrypted in another file. */
function filesWithVault({ inventory }: RunView): string[] {
  const encrypting = inventory.source.files.filter(({ text }) => text.includes('$ANSIBLE_VAULT'));
  return encrypting.map(({ path }) => path);
}

function unevaluated(
  view: RunView,
  name: string,
  causes: { hosts: Hosts; reason: string }[],
): Report[] {
  const [first] = causes;
  if (!first) return [];
  const { who, hosts } = affected(
    view,
    causes.flatMap((cause) => cause.hosts),
  );
  const example = causes.some(({ reason }) => reason !== first.reason)
    ? `for ${first.hosts[0]} `
    : '';
  const settingFiles = causes.flatMap((cause) => whereSet(view, cause.hosts[0], name)?.file ?? []);
  return [
    {
      severity: 'acknowledge',
      message: `${name} is unknown for ${who}: ${example}${first.reason}.`,
      fix: `Write ${name} as a plain value, or check on the controller that the plan suits its real value.`,
      hosts,
      at: whereSet(view, first.hosts[0], name),
      files: [...new Set([...settingFiles, ...filesWithVault(view)])],
    },
  ];
}

function encrypted(files: string[]): Report[] {
  if (files[0] === undefined) return [];
  return [
    {
      severity: 'acknowledge',
      message: `Ansible Vault hides all of ${listOf(files)}. The plan assumes that no version, path, address, etcd, network or balancer setting is in there.`,
      fix: 'Check with ansible-vault view that only secrets are set there. Values encrypted one by one, with !vault, need no such check.',
      at: { file: files[0] },
      files,
    },
  ];
}
