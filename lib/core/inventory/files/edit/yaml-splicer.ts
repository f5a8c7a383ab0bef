import type { SourceFile, Value, ValueMap } from '../../../model';
import type { YamlDocument } from '../yaml/document';
import type { Entry, MappingNode, SequenceNode, YamlNode } from '../yaml/nodes';
import { TextEditor } from './text-editor';
import { blockEntry, blockValue, flowValue, jsonValue, yamlText } from './yaml-values';

export type Collection = MappingNode | SequenceNode;
export type Member = Entry | YamlNode;

/** An entry to write. In a list, `key` is the item. */
export interface Item {
  key: string;
  value: Value;
  /** An entry of the same mapping, whose text and comments this one takes over. */
  copyOf?: Entry;
}

export interface CollectionChange {
  first: Map<string, Item>;
  last: Map<string, Item>;
  replaced: Map<Member, Item[]>;
}

/** Where several mappings end on one line, the deepest takes its additions first. */
function rankOf(margin: string): number {
  return -margin.replaceAll('\t', ' '.repeat(8)).length;
}

/** Turns changes to collections into changes to text. */
export class YamlSplicer {
  private readonly editor: TextEditor;
  /** One level of the file's indentation. */
  private readonly indent: string;

  constructor(
    file: SourceFile,
    private readonly document: YamlDocument,
  ) {
    this.editor = new TextEditor(file);
    const found = /^([ \t]+)[^\s#-]/m.exec(file.text)?.[1];
    this.indent = found ?? (document.isJson ? '' : '  ');
  }

  rewrite(collection: Collection, change: CollectionChange): void {
    const members = collection.kind === 'mapping' ? collection.entries : collection.items;
    if (collection.flow) this.rewriteFlow(collection, members, change);
    else this.rewriteBlock(members, change);
  }

  setValue(within: MappingNode, { key, value: old, end }: Entry, value: Value): void {
    const { editor } = this;
    const margin = editor.margin(key.start);
    if (within.flow) return editor.replace(key.end, end, `: ${this.inFlow(value, margin)}`);
    const [sameLine, ...below] = blockValue(value, margin, this.indent).split('\n');
    // `hosts: &name` keeps its anchor when it is filled.
    const isBlank = old.start === old.end && !old.tag;
    if (isBlank) editor.replace(end, end, sameLine!);
    else editor.replace(key.end, end, `:${sameLine}`);
    editor.insertLines(editor.nextLineStart(end), below, rankOf(margin) - 1);
  }

  appendToEmptyFile(entries: ValueMap): void {
    const lines = [...entries].map(([key, value]) => blockEntry(key, value, '', this.indent));
    this.editor.insertLines(this.editor.text.length, lines);
  }

  result(): SourceFile {
    return this.editor.result();
  }

  private rewriteBlock(members: Member[], { first, last, replaced }: CollectionChange): void {
    const { editor } = this;
    const margin = editor.margin(members[0]!.start);
    const linesOf = (items: Iterable<Item>): string[] =>
      [...items].map(({ key, value, copyOf }) => {
        if (!copyOf) return margin + blockEntry(key, value, margin, this.indent);
        const rest = editor.text.slice(copyOf.key.end, editor.nextLineStart(copyOf.end));
        return margin + this.keyFor(key, copyOf, 'block') + rest.replace(/\r?\n$|\r$/, '');
      });
    for (const [{ start, end }, items] of replaced) {
      editor.replaceLines(editor.lineStart(start), editor.nextLineStart(end), linesOf(items));
    }
    const rank = rankOf(margin);
    editor.insertLines(editor.lineStart(members[0]!.start), linesOf(first.values()), rank);
    editor.insertLines(editor.nextLineStart(members.at(-1)!.end), linesOf(last.values()), rank);
  }

  /** Rewrites only the stretches between the members that stay, commas included. */
  private rewriteFlow(collection: Collection, members: Member[], change: CollectionChange): void {
    const { editor } = this;
    const from = members[0]?.start ?? collection.start + 1;
    const isSpread = /[\r\n]/.test(editor.text.slice(collection.start, from));
    const margin = editor.margin(from);
    const comma = isSpread ? `,\n${margin}` : ', ';
    const textOf = (item: Item): string => this.flowItem(collection, item, margin);

    let pending = [...change.first.values()];
    let isChanged = pending.length > 0;
    let kept: Member | undefined;
    const flush = (next: Member | undefined): void => {
      const texts = [...(kept ? [''] : []), ...pending.map(textOf), ...(next ? [''] : [])];
      const end = next?.start ?? members.at(-1)?.end ?? from;
      if (texts.length === 0) editor.replace(collection.start + 1, collection.end - 1, '');
      else editor.replace(kept?.end ?? from, end, texts.join(comma));
    };
    for (const member of members) {
      const items = change.replaced.get(member);
      if (items) {
        for (const item of items) pending.push(item);
        isChanged = true;
        continue;
      }
      if (isChanged) flush(member);
      [pending, isChanged, kept] = [[], false, member];
    }
    pending = [...pending, ...change.last.values()];
    if (isChanged || pending.length > 0) flush(undefined);
  }

  private flowItem(collection: Collection, { key, value, copyOf }: Item, margin: string): string {
    const style = this.document.isJson ? 'json' : 'flow';
    if (collection.kind === 'sequence') return yamlText(key, style);
    if (!copyOf) return `${yamlText(key, style)}: ${this.inFlow(value, margin)}`;
    return this.keyFor(key, copyOf, style) + this.editor.text.slice(copyOf.key.end, copyOf.end);
  }

  private keyFor(key: string, original: Entry, style: 'block' | 'flow' | 'json'): string {
    const isSame = key === this.document.keyOf(original);
    return isSame ? this.editor.text.slice(original.start, original.key.end) : yamlText(key, style);
  }

  private inFlow(value: Value, margin: string): string {
    return this.document.isJson ? jsonValue(value, margin, this.indent) : flowValue(value);
  }
}
