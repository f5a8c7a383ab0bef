// Turns the editor's fields into the operations of a change file. The core judges them.
import type { ApiProblem } from '@/lib/contract/common';
import type { Draft, DraftOperation, DraftOperationOf as Of } from '@/lib/contract/draft';
import { isIpAddress, parseYaml, readHostList, spend } from '@/lib/core/inventory';
import { valueToJson, type Json, type Operation } from '@/lib/core/model';
import { filledIn, needed, refuse, words } from './fields';

type Variables = Record<string, Json>;

const TAINT = /^[\w./-]+(=[\w.-]*)?:(NoSchedule|PreferNoSchedule|NoExecute)$/;
const LABEL = /^([\w./-]+)=([\w.-]*)$/;

function typedVariables(text: string): Variables {
  const value = parseYaml(text, 'Variables');
  if (value === null) return {};
  if (!(value instanceof Map)) refuse('Write variables as YAML, with `name: value` on each line.');
  return valueToJson(value) as Variables;
}

function addressVariables({ address, sshHost }: Of<'add' | 'replace'>): Variables {
  const ip = address.trim();
  const ansibleHost = sshHost.trim() || ip;
  if (ip && !isIpAddress(ip)) {
    refuse(`${JSON.stringify(ip)} is not an IP address. A DNS name goes under SSH address.`);
  }
  return { ...(ansibleHost && { ansible_host: ansibleHost }), ...(ip && { ip }) };
}

function label(text: string): [string, string] {
  const [, name = '', value = ''] =
    LABEL.exec(text) ?? refuse(`${JSON.stringify(text)} is not a label. Write key=value.`);
  return [name, value];
}

function taint(text: string): string {
  if (TAINT.test(text)) return text;
  return refuse(
    `${JSON.stringify(text)} is not a taint. Write key=value:NoSchedule, or PreferNoSchedule or NoExecute.`,
  );
}

function schedulingVariables(operation: Of<'add' | 'add-list'>): Variables {
  const labels = words(operation.labels).map(label);
  const taints = words(operation.taints).map(taint);
  return {
    ...(labels.length > 0 && { node_labels: Object.fromEntries(labels) }),
    ...(taints.length > 0 && { node_taints: taints }),
  };
}

/** Neither of two values for one variable may win unnoticed. */
function merged(...sets: Variables[]): { vars?: Variables } {
  const entries = sets.flatMap((set) => Object.entries(set));
  const seen = new Set<string>();
  const repeated = entries.find(([name]) => seen.has(name) || !seen.add(name))?.[0];
  if (repeated) refuse(`\`${repeated}\` is set in two places here. Keep one.`);
  return entries.length > 0 ? { vars: Object.fromEntries(entries) } : {};
}

function additions(
  operation: Of<'add' | 'add-list'>,
  hosts: { host: string; vars: Variables; groups?: string[] }[],
): Operation[] {
  const { like } = filledIn({ like: operation.like });
  const { roles = like ? undefined : ['worker'], position } = operation;
  if (roles?.length === 0) refuse('Choose at least one role.');
  const shared = [schedulingVariables(operation), typedVariables(operation.vars)];
  const sharedGroups = words(operation.groups);
  // Each host gets a copy.
  const values = shared.flatMap((set) => Object.keys(set)).length + sharedGroups.length;
  spend('changeValues', hosts.length * values);
  return hosts.map(({ host, vars, groups: own = [] }) => {
    const groups = [...new Set([...sharedGroups, ...own])];
    return {
      add: {
        host,
        ...(roles && { roles }),
        ...(like && { like }),
        position,
        ...(groups.length > 0 && { groups }),
        ...merged(vars, ...shared),
      },
    };
  });
}

const NO_HOSTS = 'Name the hosts, or their group.';

function maintenance({ hosts, run, manual, reboot }: Of<'maintain'>): Operation {
  const pattern = needed(hosts, NO_HOSTS);
  const work = { ...filledIn({ run, manual }), ...(reboot && { reboot }) };
  if (Object.keys(work).length === 0) refuse('Give a command, work by hand or a reboot.');
  return { maintain: { hosts: pattern, ...work } };
}

function labelling(operation: Of<'label'>): Operation {
  const hosts = needed(operation.hosts, NO_HOSTS);
  const labels = words(operation.labels).map((text) =>
    /^[^=]+-$/.test(text) ? [text.slice(0, -1), null] : label(text),
  );
  const taints = words(operation.taints);
  if (labels.length + taints.length === 0) refuse('Give a label or a taint.');
  const twice = labels.find(([key], index) => labels.findIndex(([other]) => other === key) < index);
  if (twice) refuse(`The label ${twice[0]} is given twice. Keep one.`);
  return {
    label: {
      hosts,
      ...(labels.length > 0 && { labels: Object.fromEntries(labels) }),
      ...(taints.length > 0 && { taints }),
    },
  };
}

/** For a draft that could be planned, so its lists can be read. */
export function hostListWarnings({ operations }: Draft): ApiProblem[] {
  return operations.flatMap((operation) => {
    if (operation.type !== 'add-list') return [];
    return readHostList(operation.list).warnings.map((one) => ({ ...one, field: operation.key }));
  });
}

export function toOperations(operation: DraftOperation): Operation[] {
  switch (operation.type) {
    case 'add': {
      const host = needed(operation.host, 'Name the new host.');
      return additions(operation, [{ host, vars: addressVariables(operation) }]);
    }
    case 'add-list':
      needed(operation.list, 'Paste or upload the list of hosts.');
      return additions(operation, readHostList(operation.list).hosts);
    case 'remove':
      return [{ remove: { host: needed(operation.host, 'Choose the host to remove.') } }];
    case 'reorder':
      return [{ reorder: { first: needed(operation.host, 'Choose the host to list first.') } }];
    case 'replace': {
      const replace = {
        host: needed(operation.host, 'Choose the host to replace.'),
        with: needed(operation.with, 'Name the new host.'),
        ...(operation.order !== 'auto' && { order: operation.order }),
        ...merged(addressVariables(operation), typedVariables(operation.vars)),
      };
      return [{ replace }];
    }
    case 'maintain':
      return [maintenance(operation)];
    case 'repair':
      return [
        { repair: { host: needed(operation.host, 'Choose the host whose member is broken.') } },
      ];
    case 'roles': {
      const host = needed(operation.host, 'Choose the host whose roles change.');
      if (operation.roles.length === 0) refuse('Choose at least one role.');
      return [{ roles: { host, roles: operation.roles } }];
    }
    case 'label':
      return [labelling(operation)];
    case 'upgrade': {
      const { kubespray, hosts, from } = operation;
      const kubeVersion = needed(operation.kubeVersion, 'Give the new version, such as 1.34.3.');
      return [{ upgrade: { kubeVersion, ...filledIn({ kubespray, hosts, from }) } }];
    }
    case 'renew':
      return [{ renew: { hosts: needed(operation.hosts, NO_HOSTS) } }];
    case 'recover': {
      const from = needed(operation.from, 'Choose the etcd host to restart from.');
      return [{ recover: { from, ...filledIn({ snapshot: operation.snapshot }) } }];
    }
  }
}
