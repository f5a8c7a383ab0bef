import { withoutMisplacedValue } from '../../secrets/known-variables';
import type { YamlDocument } from '../yaml/document';
import type { MappingNode, SequenceNode, YamlNode } from '../yaml/nodes';
import type { InventoryBuilder, Listing } from './builder';
import { definitionsOf } from './yaml-inventory';

export interface SavedListing extends Listing {
  list: SequenceNode;
  item: YamlNode;
}

/** The JSON that `ansible-inventory --list` and inventory scripts print. */
export interface SavedListOutline {
  kind: 'saved-list';
  document: YamlDocument;
  root: MappingNode;
  listings: SavedListing[];
}

export function nodeAt(document: YamlDocument, ...path: string[]): YamlNode | undefined {
  return path.reduce<YamlNode | undefined>(
    (node, key) => (node?.kind === 'mapping' ? document.entries(node).get(key)?.value : undefined),
    document.root,
  );
}

export function isSavedList(document: YamlDocument, root: MappingNode): boolean {
  if (!document.isJson) return false;
  return [...document.entries(root).keys()].some(
    (name) =>
      name === '_meta' ||
      [
        [name, 'hosts'],
        [name, 'children'],
      ].some((path) => nodeAt(document, ...path)?.kind === 'sequence'),
  );
}

export function readSavedList(
  document: YamlDocument,
  root: MappingNode,
  builder: InventoryBuilder,
): SavedListOutline {
  const { file } = document;
  const variablesAt = (...path: string[]): Listing['vars'] => {
    const node = nodeAt(document, ...path);
    if (!node) return new Map();
    if (node.kind === 'mapping') return definitionsOf(document, node);
    throw document.error(node, `${path.join('.')} must be an object`);
  };
  const namesIn = (list: YamlNode | undefined): [string, YamlNode][] => {
    if (!list) return [];
    if (list.kind !== 'sequence') throw document.error(list, 'expected a list of names');
    return list.items.map((item) => {
      // Some releases of Ansible print names as {"__ansible_unsafe": name}.
      const name = item.kind === 'mapping' ? item.entries[0]?.value : item;
      if (name?.kind === 'scalar' && !name.plain && name.text)
        return [withoutMisplacedValue(name.text), item];
      throw document.error(item, 'expected a name in quotes');
    });
  };

  const listings: SavedListing[] = [];
  for (const [group, { key, value }] of document.entries(root)) {
    if (group === '_meta') continue;
    builder.addGroup(group, { file, line: key.line });
    const list = value.kind === 'mapping' ? nodeAt(document, group, 'hosts') : value;
    for (const [host, item] of namesIn(list)) {
      builder.addHost(group, host, { file, line: item.line });
      const vars = variablesAt('_meta', 'hostvars', host);
      listings.push({
        group,
        pattern: host,
        hosts: [host],
        vars,
        list: list as SequenceNode,
        item,
      });
    }
    for (const [name, definition] of variablesAt(group, 'vars')) {
      builder.setVariable(group, name, definition);
    }
    for (const [child, item] of namesIn(nodeAt(document, group, 'children'))) {
      builder.addChild(group, child, { file, line: item.line });
    }
  }
  for (const { pattern, vars } of listings) {
    for (const [name, definition] of vars) builder.setVariable(pattern, name, definition);
  }
  builder.warnings.push({
    file,
    cause:
      'this is the saved output of an inventory, which Ansible cannot take after -i: make the edits of a plan at its source',
  });
  return { kind: 'saved-list', document, root, listings };
}
