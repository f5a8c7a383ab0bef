import type { Position, SourceFile, Value, ValueMap } from '../../../model';
import { sameValue } from '../values';
import type { YamlDocument } from '../yaml/document';
import { followAlias, type Entry, type MappingNode, type SequenceNode } from '../yaml/nodes';
import {
  YamlSplicer,
  type Collection,
  type CollectionChange,
  type Item,
  type Member,
} from './yaml-splicer';

/** A mapping in the file, or one that the edit is about to write. */
export type Target = MappingNode | ValueMap;

/** Changes the mappings and lists of a YAML or JSON file in the style in which they are written. */
export class YamlEditor {
  private readonly changes = new Map<Collection, CollectionChange>();
  /** Entries that hold no mapping yet, or whose value is to be replaced. */
  private readonly newValues = new Map<Entry, { within: MappingNode; value: Value }>();
  private readonly firstEntries: ValueMap = new Map();

  constructor(
    private readonly file: SourceFile,
    private readonly document: YamlDocument,
  ) {}

  get root(): Target {
    return this.document.root.kind === 'mapping' ? this.document.root : this.firstEntries;
  }

  /** The mapping under `key`, made if need be. Through an alias this reaches the anchored one. */
  open(target: Target, key: string): Target {
    if (target instanceof Map) {
      if (!(target.get(key) instanceof Map)) target.set(key, new Map());
      return target.get(key) as ValueMap;
    }
    const entry = this.document.entries(target).get(key);
    if (entry) return this.openEntry(target, entry);
    if (!this.changeOf(target).last.has(key)) this.add(target, 'last', { key, value: new Map() });
    return this.changeOf(target).last.get(key)!.value as ValueMap;
  }

  openEntry(within: MappingNode, entry: Entry): Target {
    const node = followAlias(entry.value);
    if (node.kind === 'mapping' && node.entries.length > 0) return node;
    if (!this.newValues.has(entry)) {
      const loneName = this.document.value(node);
      const value: ValueMap = new Map(typeof loneName === 'string' ? [[loneName, null]] : []);
      this.replaceValue(within, entry, value);
    }
    return this.newValues.get(entry)!.value as ValueMap;
  }

  /** Groups that share a mapping add the same key twice; the one with a value counts. */
  add(target: Target | SequenceNode, position: Position, item: Item): void {
    if (!(target instanceof Map)) {
      const added = this.changeOf(target)[position];
      if (item.value !== null || !added.has(item.key)) added.set(item.key, item);
    } else if (position === 'last') {
      target.set(item.key, item.value);
    } else {
      const others = [...target];
      target.clear();
      for (const [key, value] of [[item.key, item.value] as const, ...others])
        target.set(key, value);
    }
  }

  set(target: Target, key: string, value: Value): void {
    const entry = target instanceof Map ? undefined : this.document.entries(target).get(key);
    if (entry && sameValue(this.document.value(entry.value), value)) return;
    const isOwn = entry && !(target instanceof Map) && target.entries.includes(entry);
    if (isOwn) this.replaceValue(target, entry, value);
    else this.add(target, 'last', { key, value });
  }

  replaceValue(within: MappingNode, entry: Entry, value: Value): void {
    this.newValues.set(entry, { within: this.document.holderOf(within, entry), value });
  }

  /** With no items, removes the member. */
  replace(collection: Collection, member: Member, items: Item[]): void {
    this.changeOf(collection).replaced.set(member, items);
  }

  result(): SourceFile {
    const splicer = new YamlSplicer(this.file, this.document);
    for (const [collection, change] of this.changes) splicer.rewrite(collection, change);
    for (const [entry, { within, value }] of this.newValues) splicer.setValue(within, entry, value);
    splicer.appendToEmptyFile(this.firstEntries);
    return splicer.result();
  }

  private changeOf(collection: Collection): CollectionChange {
    if (!this.changes.has(collection)) {
      this.changes.set(collection, { first: new Map(), last: new Map(), replaced: new Map() });
    }
    return this.changes.get(collection)!;
  }
}
