// What Ansible makes of an inventory's files, whatever their comments, spacing and line ends.
import type { Inventory, Value, VariableFile, VariableTable } from '../../model';
import { cached } from './collections';
import { compareText } from './paths';
import { sha256Hex } from './sha256';

export interface Meaning {
  /** A digest of the hosts, the groups in their order, and every variable. */
  values: string;
  /** A digest of the run profile and `ansible.cfg`. Null where there is neither. */
  settings: string | null;
}

/** Unlike plain JSON, this tells 1 from 1.0 and keeps large integers whole. */
function exactly(value: Value): unknown {
  if (typeof value === 'bigint') return { integer: String(value) };
  if (value instanceof Map) return { map: [...value].map(([key, item]) => [key, exactly(item)]) };
  if (Array.isArray(value)) return value.map(exactly);
  if (value === null || typeof value !== 'object') return value;
  return Object.entries(value).map(([kind, content]) => ({ [kind]: String(content) }))[0];
}

const byName = <Item>(items: ReadonlyMap<string, Item>): [string, Item][] =>
  [...items].sort(([left], [right]) => compareText(left, right));

const tableOf = (table: VariableTable): unknown[] =>
  byName(table).map(([name, { value }]) => [name, exactly(value)]);

function valuesOf(inventory: Inventory): unknown {
  const { source, hosts, groups, groupVarFiles, hostVarFiles, extraVarFiles = [] } = inventory;
  const texts = new Map(source.files.map(({ path, text }) => [path, text]));
  const contentOf = ({ path, encrypted, variables }: VariableFile): unknown[] => {
    if (encrypted) return [[path, texts.get(path)]];
    return variables.size > 0 ? [[path, tableOf(variables)]] : [];
  };
  const files = [...byName(groupVarFiles), ...byName(hostVarFiles)].flatMap(([, own]) => own);
  return [
    source.hostsFile,
    [...hosts.values()].map(({ name, vars }) => [name, tableOf(vars)]),
    byName(groups).map(([name, one]) => [
      [name, one.priority],
      one.hosts,
      one.children,
      tableOf(one.vars),
    ]),
    files.flatMap(contentOf),
    extraVarFiles.flatMap(contentOf),
  ];
}

export const meaningOf = cached((inventory: Inventory): Meaning => {
  const { profile, config } = inventory;
  return {
    values: sha256Hex(JSON.stringify(valuesOf(inventory))),
    settings: profile || config ? sha256Hex(JSON.stringify([profile, config])) : null,
  };
});

export function meansTheSame(one: Inventory, other: Inventory): boolean {
  const [left, right] = [meaningOf(one), meaningOf(other)];
  return left.values === right.values && left.settings === right.settings;
}
