import {
  InputError,
  UnsafeText,
  VaultText,
  type Problem,
  type Value,
  type ValueMap,
} from '../../../model';
import { keyText } from '../values';
import {
  followAlias,
  isMergeKey,
  type Entry,
  type MappingNode,
  type ScalarNode,
  type YamlNode,
} from './nodes';
import { parseTree } from './parse';
import { resolveJson, resolvePlain, resolveTagged } from './resolve';

const COLLECTION_TAG = /^!(?:unsafe|!(?:map|seq|set|omap|pairs|python\/dict))?$/;
const UNKNOWN_TAG =
  'this value has a tag that Ansible does not know or that does not suit it; text that begins with "!" must be in quotes';

function isJson(text: string): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** A YAML or JSON file as Ansible reads it, with the place of every node. */
export class YamlDocument {
  readonly root: YamlNode;
  readonly isJson: boolean;
  readonly warnings: Problem[] = [];
  private readonly values = new Map<YamlNode, Value>();
  private readonly merged = new Map<MappingNode, Map<string, Entry>>();
  private readonly mergedFrom = new Map<Entry, MappingNode>();
  private readonly hides = new Map<Entry, Entry>();

  constructor(
    readonly text: string,
    readonly file: string,
  ) {
    this.root = parseTree(text, file, this.warnings);
    this.isJson = isJson(text);
  }

  error(node: YamlNode, cause: string): InputError {
    return new InputError({ file: this.file, line: node.line, cause });
  }

  /** A mapping's entries by key, with `<<` merged in. Of two equal keys the last wins. */
  entries(mapping: MappingNode): Map<string, Entry> {
    const known = this.merged.get(mapping);
    if (known) return known;
    const entries = new Map<string, Entry>();
    for (const { key, value } of mapping.entries) {
      if (!isMergeKey(key)) continue;
      for (const source of this.mergeSources(value)) {
        for (const [name, entry] of this.entries(source)) {
          entries.set(name, entry);
          if (!this.mergedFrom.has(entry)) this.mergedFrom.set(entry, source);
        }
      }
    }
    for (const entry of mapping.entries) {
      if (isMergeKey(entry.key)) continue;
      const name = this.keyOf(entry);
      const earlier = entries.get(name);
      if (earlier && !this.mergedFrom.has(earlier)) {
        this.hides.set(entry, earlier);
        const cause = `${name} is also on line ${earlier.key.line}; Ansible keeps only this one`;
        this.warnings.push({ file: this.file, line: entry.key.line, cause });
      }
      entries.set(name, entry);
    }
    this.merged.set(mapping, entries);
    return entries;
  }

  /** The mapping in whose text an entry stands, which `<<` may have merged into `mapping`. */
  holderOf(mapping: MappingNode, entry: Entry): MappingNode {
    return this.mergedFrom.get(entry) ?? mapping;
  }

  /** Earlier entries of the same mapping that have the same key. */
  hiddenBy(entry: Entry): Entry[] {
    const hidden: Entry[] = [];
    for (let at = this.hides.get(entry); at; at = this.hides.get(at)) hidden.push(at);
    return hidden;
  }

  /** The first that hides an earlier one, in the mappings that have been read. */
  get repeatedKey(): YamlNode | undefined {
    const [entry] = this.hides.keys();
    return entry?.key;
  }

  keyOf({ key }: Entry): string {
    if (isMergeKey(key)) return '<<';
    const name = keyText(this.value(key));
    if (name !== undefined) return name;
    throw this.error(
      key,
      'a key must be plain text; a value that begins with {{ must be in quotes',
    );
  }

  value(node: YamlNode = this.root, unsafe = false): Value {
    if (node.kind === 'alias') {
      if (!this.values.has(node.target)) this.values.set(node.target, this.value(node.target));
      return this.values.get(node.target) as Value;
    }
    const untrusted = unsafe || node.tag === '!unsafe';
    if (node.kind === 'scalar') {
      const value = this.scalar(node);
      return untrusted && typeof value === 'string' ? new UnsafeText(value) : value;
    }
    if (node.tag && !COLLECTION_TAG.test(node.tag)) throw this.error(node, UNKNOWN_TAG);
    if (node.kind === 'sequence') return node.items.map((item) => this.value(item, untrusted));
    if (node.tag === '!!set') return [...this.entries(node).keys()];
    const map: ValueMap = new Map();
    for (const [name, entry] of this.entries(node))
      map.set(name, this.value(entry.value, untrusted));
    return this.isJson ? unwrapJson(map) : map;
  }

  private scalar(node: ScalarNode): Value {
    const { tag, text } = node;
    if (!tag) {
      if (!node.plain) return text;
      if (text === '=' || text === '<<') throw this.error(node, `a lone ${text} must be in quotes`);
      return this.isJson ? resolveJson(text) : resolvePlain(text);
    }
    // Ansible reads what follows !unsafe as if it had no quotes.
    if (tag === '!unsafe' || tag === '!') return resolvePlain(text);
    if (tag === '!vault' || tag === '!vault-encrypted') return new VaultText(text);
    const type = /^!!(.+)|^!<tag:yaml\.org,2002:(.+)>$/.exec(tag);
    const value = type ? resolveTagged(type[1] ?? type[2]!, text) : undefined;
    if (value === undefined) throw this.error(node, UNKNOWN_TAG);
    return value;
  }

  /** Lowest precedence first. */
  private mergeSources(value: YamlNode): MappingNode[] {
    const target = followAlias(value);
    const sources = target.kind === 'sequence' ? target.items.toReversed() : [target];
    return sources.map(followAlias).map((source) => {
      if (source.kind === 'mapping') return source;
      throw this.error(value, '<< takes a mapping or a list of mappings');
    });
  }
}

function unwrapJson(map: ValueMap): Value {
  const unsafe = map.get('__ansible_unsafe');
  if (typeof unsafe === 'string') return new UnsafeText(unsafe);
  const vault = map.get('__ansible_vault');
  return typeof vault === 'string' ? new VaultText(vault) : map;
}

const withoutBom = (text: string): string => text.replace(/^\ufeff/, '');

/** Reads YAML or JSON as Ansible does. An empty file is null. */
export function parseYaml(text: string, file: string, { uniqueKeys = false } = {}): Value {
  const document = new YamlDocument(withoutBom(text), file);
  const value = document.value();
  if (!uniqueKeys || !document.repeatedKey) return value;
  const cause = 'this key is given twice. In a list, start each entry with "- "';
  throw document.error(document.repeatedKey, cause);
}

/** The line of `path`, or of as much of it as exists. Undefined if the text is not YAML. */
export function yamlLine(text: string, path: readonly (string | number)[]): number | undefined {
  try {
    const document = new YamlDocument(withoutBom(text), '');
    let node = followAlias(document.root);
    let { line } = node;
    for (const step of path) {
      const entry = node.kind === 'mapping' ? document.entries(node).get(String(step)) : undefined;
      const next = node.kind === 'sequence' ? node.items[Number(step)] : entry?.value;
      if (!next) break;
      line = (entry?.key ?? next).line;
      node = followAlias(next);
    }
    return line;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
