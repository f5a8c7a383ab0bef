import type { SourceFile, Value, ValueMap } from '../../../model';
import type { YamlOutline } from '../read/yaml-inventory';
import {
  childrenOf,
  followAlias,
  isMergeKey,
  type Entry,
  type MappingNode,
  type YamlNode,
} from '../yaml/nodes';
import { YamlEditor } from './yaml-editor';

/** The hosts and groups that an edit changes. */
export interface Touched {
  hosts: ReadonlySet<string>;
  groups: ReadonlySet<string>;
}

function aliasesIn(node: YamlNode): YamlNode[] {
  return node.kind === 'alias' ? [node] : childrenOf(node).flatMap(aliasesIn);
}

function nodesIn(node: YamlNode): YamlNode[] {
  return [node, ...childrenOf(node).flatMap(nodesIn)];
}

/**
 * Replaces the aliases through which an edit would reach other hosts or groups, or which it would
 * leave with no anchor, by what they stand for.
 */
export function writeOutAliases(
  file: SourceFile,
  outline: YamlOutline,
  touched: Touched,
): SourceFile {
  const { document, sites, listings } = outline;
  const changing = new Set<YamlNode>();
  const hostLists = new Set<YamlNode>();
  const markShared = (node: YamlNode): void => {
    const target = followAlias(node);
    changing.add(target);
    if (target.kind !== 'mapping') return;
    for (const { value } of target.entries.filter(({ key }) => isMergeKey(key))) {
      aliasesIn(value).forEach(markShared);
    }
  };
  for (const { group, entry } of sites) {
    const body = followAlias(entry.value);
    const hosts = body.kind === 'mapping' ? document.entries(body).get('hosts') : undefined;
    if (hosts) hostLists.add(followAlias(hosts.value));
    if (!touched.groups.has(group)) continue;
    markShared(body);
    if (hosts) markShared(hosts.value);
  }
  const ownAliases = new Set<YamlNode>();
  for (const { hosts, entry } of listings) {
    if (!entry || !hosts.some((host) => touched.hosts.has(host))) continue;
    for (const node of [entry.key, ...nodesIn(entry.value)]) changing.add(node);
    if (entry.value.kind === 'alias') ownAliases.add(entry.value);
  }

  // A copied list of hosts needs only their names: the original still sets their variables.
  const copyOf = (node: YamlNode): Value => {
    const target = followAlias(node);
    if (target.kind !== 'mapping' || target.tag) return document.value(node);
    const entries = [...document.entries(target)];
    return new Map(
      entries.map(([key, { value }]) => [key, hostLists.has(target) ? null : copyOf(value)]),
    );
  };
  const isInTheWay = ({ value }: Entry): boolean =>
    value.kind !== 'mapping' &&
    aliasesIn(value).some((alias) => changing.has(followAlias(alias)) || ownAliases.has(alias));

  const editor = new YamlEditor(file, document);
  const writeOutMerge = (mapping: MappingNode, merge: Entry): void => {
    const own = new Map(mapping.entries.map((entry) => [document.keyOf(entry), entry]));
    const items = [...(copyOf(mapping) as ValueMap)].map(([key, value]) => ({
      key,
      value,
      copyOf: own.get(key),
    }));
    // A host that overrides a merged one stands in that one's place.
    const inPlace = hostLists.has(mapping)
      ? items.slice(0, items.findLastIndex((item) => !item.copyOf) + 1)
      : items.filter((item) => !item.copyOf);
    for (const { copyOf: moved } of inPlace) {
      if (moved) editor.replace(mapping, moved, []);
    }
    editor.replace(mapping, merge, inPlace);
  };
  const visit = (mapping: MappingNode): void => {
    for (const entry of mapping.entries) {
      if (entry.value.kind === 'mapping') visit(entry.value);
      if (!isInTheWay(entry)) continue;
      if (!isMergeKey(entry.key)) {
        editor.replaceValue(mapping, entry, copyOf(entry.value));
        continue;
      }
      writeOutMerge(mapping, entry);
    }
  };
  if (document.root.kind === 'mapping') visit(document.root);
  return editor.result();
}
