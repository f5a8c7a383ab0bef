// Turns the editor's fields into the operations of a change file. The core judges them.
import type { ApiProblem } from '@/lib/contract/common';
import type { Draft, DraftOperation } from '@/lib/contract/draft';
import { isIpAddress, parseYaml, readHostList, spend } from '@/lib/core/inventory';
import { InputError, valueToJson, type Json, type Operation } from '@/lib/core/model';

type Variables = Record<string, Json>;
type Of<Type> = Extract<DraftOperation, { type: Type }>;

const TAINT = /^[\w./-]+(=[\w.-]*)?:(NoSchedule|PreferNoSchedule|NoExecute)$/;
const LABEL = /^([\w./-]+)=([\w.-]*)$/;

function refuse(cause: string): never {
  throw new InputError({ cause });
}

const words = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

export function needed(text: string, cause: string): string {
  return text.trim() || refuse(cause);
}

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
  const { roles, position } = operation;
  if (roles.length === 0) refuse('Choose at least one role.');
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
        roles,
        position,
        ...(groups.length > 0 && { groups }),
        ...merged(vars, ...shared),
      },
    };
  });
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
  }
}
