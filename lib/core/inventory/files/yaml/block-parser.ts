import { isLineEnd, type Cursor } from './cursor';
import { FlowParser, type Properties } from './flow-parser';
import type { Entry, MappingNode, SequenceNode, YamlNode } from './nodes';
import { readBlockScalar } from './scalars';

/** What comes before a node decides what may share its line. */
type After = 'key' | 'dash' | 'explicit' | 'marker';

const STRAY_COLON =
  'a ": " is not expected here: check the indentation, or put the value in quotes';

/**
 * Follows libyaml, which Ansible uses. YAML 1.2 parsers refuse files that it takes, such as
 * quoted or bracketed values whose later lines are not indented.
 */
export class BlockParser {
  private readonly flow: FlowParser;

  constructor(private readonly cursor: Cursor) {
    this.flow = new FlowParser(cursor);
  }

  document(): YamlNode {
    const { cursor } = this;
    for (cursor.skipToToken(); cursor.column === 0 && cursor.peek() === '%'; cursor.skipToToken()) {
      if (!cursor.take(/%(?:YAML|TAG) .*/y)) throw cursor.error('a line cannot begin with "%"');
    }
    if (cursor.atMarker('---')) cursor.position += 3;
    const root = this.node(-1, 'marker');
    let ended = false;
    for (cursor.skipToToken(); cursor.atMarker('...'); cursor.skipToToken()) {
      cursor.position += 3;
      ended = true;
    }
    if (cursor.peek() === '') return root;
    if (ended || cursor.atMarker('---')) {
      throw cursor.error('a second YAML document begins here, and Ansible reads only one');
    }
    throw this.unexpected(root);
  }

  private unexpected(previous: YamlNode): Error {
    const { cursor } = this;
    if (cursor.isFirstOnLine) return cursor.error('this line does not line up with those above it');
    const isTemplate = cursor.text.startsWith('{{', previous.start);
    return cursor.error(
      isTemplate
        ? 'a value that begins with {{ must be in quotes'
        : 'there is more text after the end of the value: put all of it in one pair of quotes',
    );
  }

  private node(indent: number, after: After): YamlNode {
    const { cursor, flow } = this;
    let outer: Properties | undefined;
    for (;;) {
      const { position, line } = cursor;
      cursor.skipToToken();
      const { column, position: start } = cursor;
      const isList = cursor.atIndicator('-');
      // A list may stand at the indentation of its key.
      const least = isList && after !== 'dash' ? indent : indent + 1;
      if (cursor.atDocumentEnd() || (cursor.isFirstOnLine && column < least)) {
        return flow.attach(flow.empty(position, line), outer);
      }
      const mayOpen = cursor.isFirstOnLine || after === 'dash' || after === 'explicit';
      if (mayOpen && isList) return flow.attach(this.sequence(column), outer);
      if (mayOpen && cursor.atIndicator('?')) return flow.attach(this.mapping(column), outer);

      const own = flow.properties();
      if (own && (cursor.peek() === '#' || isLineEnd(cursor.peek()))) {
        outer = { ...outer, ...own };
        continue;
      }
      if (cursor.peek() === '|' || cursor.peek() === '>') {
        return flow.attach(this.blockScalar(indent), { ...outer, ...own });
      }
      const node = flow.attach(flow.inline(indent), own);
      if (!this.atColonAfter(node)) return flow.attach(node, outer);
      if (!mayOpen) throw cursor.error(STRAY_COLON);
      return flow.attach(this.mapping(column, { start, key: node }), outer);
    }
  }

  private blockScalar(indent: number): YamlNode {
    const { position: start, line } = this.cursor;
    const text = readBlockScalar(this.cursor, indent);
    return { kind: 'scalar', start, end: this.cursor.position, line, text, plain: false };
  }

  private atColonAfter(key: YamlNode): boolean {
    this.cursor.skipBlanks();
    if (!this.cursor.atIndicator(':')) return false;
    if (key.line !== this.cursor.line) throw this.cursor.error(STRAY_COLON);
    return true;
  }

  /** Whether the next token begins another entry of the collection at `column`. */
  private continuesAt(column: number, previous: YamlNode): boolean {
    const { cursor } = this;
    cursor.skipToToken();
    if (cursor.atDocumentEnd()) return false;
    if (!cursor.isFirstOnLine || cursor.column > column) throw this.unexpected(previous);
    return cursor.column === column;
  }

  private sequence(column: number): SequenceNode {
    const { cursor } = this;
    const { position: start, line } = cursor;
    const items: YamlNode[] = [];
    this.flow.nested(() => {
      do {
        cursor.position++;
        if (cursor.take(/ *\t/y)) cursor.strayTabLine ??= cursor.line;
        items.push(this.node(column, 'dash'));
      } while (this.continuesAt(column, items.at(-1)!) && cursor.atIndicator('-'));
    });
    return { kind: 'sequence', start, end: items.at(-1)!.end, line, flow: false, items };
  }

  private mapping(column: number, first?: { start: number; key: YamlNode }): MappingNode {
    const { line } = this.cursor;
    const entries: Entry[] = [];
    this.flow.nested(() => {
      entries.push(first ? this.entryAfter(first.start, first.key, column) : this.entry(column));
      while (this.continuesAt(column, entries.at(-1)!.value)) entries.push(this.entry(column));
    });
    const [start, end] = [entries[0]!.start, entries.at(-1)!.end];
    return { kind: 'mapping', start, end, line, flow: false, entries };
  }

  private entry(column: number): Entry {
    const { cursor, flow } = this;
    const start = cursor.position;
    if (cursor.atIndicator('?')) return this.explicitEntry(column);
    if (cursor.atIndicator('-')) throw cursor.error('a list item stands among "key: value" lines');
    const properties = flow.properties();
    const key = flow.attach(flow.inline(Infinity), properties);
    if (!this.atColonAfter(key)) {
      throw cursor.error('expected "key: value", with a space after the colon', key.line);
    }
    return this.entryAfter(start, key, column);
  }

  private entryAfter(start: number, key: YamlNode, column: number): Entry {
    this.cursor.position++;
    const value = this.node(column, 'key');
    return { start, end: value.end, key, value };
  }

  private explicitEntry(column: number): Entry {
    const { cursor } = this;
    const start = cursor.position++;
    const key = this.node(column, 'explicit');
    let value: YamlNode = this.flow.empty(key.end, key.line);
    if (this.continuesAt(column, key) && cursor.atIndicator(':')) {
      cursor.position++;
      value = this.node(column, 'explicit');
    }
    return { start, end: value.end, key, value };
  }
}
