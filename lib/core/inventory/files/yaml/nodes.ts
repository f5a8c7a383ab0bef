interface Span {
  /** Offsets in the text. `start` is after any anchor or tag. */
  start: number;
  end: number;
  line: number;
  tag?: string;
}

export interface ScalarNode extends Span {
  kind: 'scalar';
  text: string;
  /** Unquoted, so its type follows from its spelling. */
  plain: boolean;
}

export interface AliasNode extends Span {
  kind: 'alias';
  target: YamlNode;
}

export interface SequenceNode extends Span {
  kind: 'sequence';
  flow: boolean;
  items: YamlNode[];
}

export interface MappingNode extends Span {
  kind: 'mapping';
  flow: boolean;
  entries: Entry[];
}

export interface Entry {
  /** Before the key's anchor or tag. */
  start: number;
  end: number;
  key: YamlNode;
  value: YamlNode;
}

export type YamlNode = ScalarNode | AliasNode | SequenceNode | MappingNode;

export function followAlias(node: YamlNode): Exclude<YamlNode, AliasNode> {
  return node.kind === 'alias' ? followAlias(node.target) : node;
}

export function isMergeKey(key: YamlNode): boolean {
  return key.kind === 'scalar' && key.plain && key.text === '<<';
}

export function childrenOf(node: YamlNode): YamlNode[] {
  if (node.kind === 'mapping') return node.entries.flatMap(({ key, value }) => [key, value]);
  return node.kind === 'sequence' ? node.items : [];
}
