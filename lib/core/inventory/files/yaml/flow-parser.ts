import { limitError, LIMITS, spend } from '../limits';
import { isBlank, isSeparator, type Cursor } from './cursor';
import { childrenOf, type Entry, type ScalarNode, type YamlNode } from './nodes';
import { readPlain, readQuoted } from './scalars';

export interface Properties {
  anchor?: string;
  tag?: string;
}

const ANCHOR = /[&*][\w-]+(?=[\s?:,\]}%@`]|$)/y;
const TAG = /!<[^>\s]*>|![^\s,[\]{}]*/y;
const NEVER_BEGINS_PLAIN = ',[]{}#&*!|>%@`';

/** The part of YAML that indentation does not shape: scalars, aliases, `[…]` and `{…}`. */
export class FlowParser {
  private readonly anchors = new Map<string, YamlNode>();
  private readonly sizes = new Map<YamlNode, { values: number; height: number }>();
  private depth = 0;

  constructor(readonly cursor: Cursor) {}

  /** Runs `read` one level deeper. */
  nested<Result>(read: () => Result): Result {
    if (++this.depth > LIMITS.nesting) throw this.pastLimit('nesting');
    const result = read();
    this.depth--;
    return result;
  }

  /** An anchor and a tag, in either order, on this line. */
  properties(earlier?: Properties): Properties | undefined {
    const { cursor } = this;
    let found = earlier;
    for (let next = cursor.peek(); next === '&' || next === '!'; next = cursor.peek()) {
      const kind = next === '&' ? 'anchor' : 'tag';
      if (found?.[kind]) throw cursor.error(`a value has more than one ${kind}`);
      found = { ...found, [kind]: next === '&' ? this.anchorName() : cursor.take(TAG) };
      cursor.skipBlanks();
    }
    return found;
  }

  attach<Node extends YamlNode>(node: Node, properties: Properties | undefined): Node {
    if (!properties) return node;
    const { anchor, tag } = properties;
    if (node.kind === 'alias') throw this.cursor.error('an alias takes no anchor or tag');
    if (tag) node.tag = tag;
    if (anchor && this.anchors.has(anchor)) {
      throw this.cursor.error(`the anchor &${anchor} is defined twice`, node.line);
    }
    if (anchor) this.anchors.set(anchor, node);
    return node;
  }

  empty(position = this.cursor.position, line = this.cursor.line): ScalarNode {
    return { kind: 'scalar', start: position, end: position, line, text: '', plain: true };
  }

  /** A node that begins here. `indent` bounds the later lines of a plain scalar. */
  inline(indent: number): YamlNode {
    const { cursor } = this;
    const { position: start, line } = cursor;
    const first = cursor.peek();
    if (first === '*') return this.alias();
    if (first === '[' || first === '{') return this.nested(() => this.collection());
    const plain = first !== '"' && first !== "'";
    const isIndicator = '-?:'.includes(first) && isSeparator(cursor.peek(1));
    if (plain && (isIndicator || NEVER_BEGINS_PLAIN.includes(first))) {
      throw cursor.error(`a value cannot begin with "${first}" here: put it in quotes`);
    }
    const text = plain ? readPlain(cursor, indent) : readQuoted(cursor);
    return { kind: 'scalar', start, end: cursor.position, line, text, plain };
  }

  private pastLimit(limit: keyof typeof LIMITS): Error {
    return limitError(limit, { file: this.cursor.file, line: this.cursor.line });
  }

  private anchorName(): string {
    const sign = this.cursor.peek();
    const name = this.cursor.take(ANCHOR).slice(1);
    if (name) return name;
    throw this.cursor.error(`a value that begins with "${sign}" must be in quotes`);
  }

  private alias(): YamlNode {
    const { position: start, line } = this.cursor;
    const target = this.anchors.get(this.anchorName());
    // The name is left out: an unquoted password that begins with * ends up here.
    if (!target)
      throw this.cursor.error('this alias (*) names no anchor that is complete above it');
    const { values, height } = this.sizeOf(target);
    spend('aliasedValues', values, { file: this.cursor.file, line });
    if (this.depth + height > LIMITS.nesting) throw this.pastLimit('nesting');
    return { kind: 'alias', start, end: this.cursor.position, line, target };
  }

  private sizeOf(node: YamlNode): { values: number; height: number } {
    if (node.kind === 'alias') return this.sizeOf(node.target);
    // Long text counts as many values, or one string could be multiplied without bound.
    if (node.kind === 'scalar') return { values: 1 + (node.text.length >> 5), height: 0 };
    let size = this.sizes.get(node);
    if (!size) {
      size = { values: 1, height: 1 };
      for (const child of childrenOf(node)) {
        const { values, height } = this.sizeOf(child);
        size.values += values;
        size.height = Math.max(size.height, height + 1);
      }
      this.sizes.set(node, size);
    }
    return size;
  }

  private collection(): YamlNode {
    const { cursor } = this;
    const { position: start, line } = cursor;
    const open = cursor.peek();
    const close = open === '[' ? ']' : '}';
    const entries: Entry[] = [];
    const items: YamlNode[] = [];
    cursor.position++;
    cursor.flowDepth++;
    for (cursor.skipToToken(); cursor.peek() !== close; cursor.skipToToken()) {
      if (cursor.atDocumentEnd()) throw cursor.error(`this ${open} is never closed`, line);
      const { entry, isPair } = this.entry();
      if (open === '{') entries.push(entry);
      else if (!isPair) items.push(entry.key);
      else
        items.push({ ...entry.key, end: entry.end, kind: 'mapping', flow: true, entries: [entry] });
      if (cursor.peek() === ',') cursor.position++;
      else if (cursor.peek() !== close && !cursor.atDocumentEnd()) {
        throw cursor.error(`expected "," or "${close}" for the ${open} on line ${line}`);
      }
    }
    cursor.flowDepth--;
    const end = ++cursor.position;
    return open === '['
      ? { kind: 'sequence', start, end, line, flow: true, items }
      : { kind: 'mapping', start, end, line, flow: true, entries };
  }

  private entry(): { entry: Entry; isPair: boolean } {
    const { cursor } = this;
    const { position: start, line } = cursor;
    const explicit = cursor.peek() === '?';
    if (explicit) cursor.position++;
    else if (',:'.includes(cursor.peek()))
      throw cursor.error(`nothing is before "${cursor.peek()}"`);
    const key = this.flowNode();
    const hasValue = cursor.peek() === ':';
    if (hasValue) cursor.position++;
    const value = hasValue ? this.flowNode() : this.empty(key.end, line);
    return { entry: { start, end: value.end, key, value }, isPair: explicit || hasValue };
  }

  private flowNode(): YamlNode {
    const { cursor } = this;
    const { position, line } = cursor;
    cursor.skipToToken();
    const properties = this.properties();
    // An empty value takes in one blank, because libyaml refuses a comma right after a colon.
    const emptyAt = properties
      ? cursor.position
      : position + Number(isBlank(cursor.text[position]!));
    cursor.skipToToken();
    const isEmpty = ',:]}'.includes(cursor.peek());
    const node = isEmpty ? this.empty(emptyAt, line) : this.inline(-1);
    cursor.skipToToken();
    return this.attach(node, properties);
  }
}
