import type { SourceFile, ValueMap } from '../../../model';
import type { IniListing, IniOutline } from '../read/ini-outline';
import { scanWords } from '../shell-words';
import {
  arrivals,
  remainingPatterns,
  type Assignments,
  type Changes,
  type ListChange,
} from './changes';
import { iniAssignment, iniWord } from './ini-values';
import { listingsByHost } from './listings';
import { TextEditor } from './text-editor';

// Where they meet, a section's last hosts come before a section that is new.
const NEW_SECTION_RANK = 1;

export class IniWriter {
  private readonly editor: TextEditor;
  private readonly offsets = [0];

  constructor(
    file: SourceFile,
    private readonly outline: IniOutline,
  ) {
    this.editor = new TextEditor(file);
    outline.lines.forEach((line, index) => this.offsets.push(this.offsets[index]! + line.length));
    this.offsets[outline.lines.length] = this.editor.text.length;
  }

  rearrange(changes: Changes): SourceFile {
    this.outline.listings.forEach((listing) => {
      const lines = remainingPatterns(listing, changes)?.map((one) => this.renamed(listing, one));
      if (lines) this.replaceLine(listing.index, lines);
    });
    this.cutLinks(changes);
    for (const [group, change] of changes.lists) this.addHosts(group, change, changes);
    return this.editor.result();
  }

  assign(assignments: Assignments): SourceFile {
    for (const listing of this.outline.listings) {
      const vars = assignments.get(listing);
      if (!vars) continue;
      const offset = this.offsets[listing.index]!;
      const words = scanWords(this.line(listing.index), true);
      const lineEnd = offset + words.at(-1)!.end;
      for (const [name, value] of vars) {
        const text = iniAssignment(name, value);
        const word = words.slice(1).findLast((each) => each.text.startsWith(`${name}=`));
        if (word) this.editor.replace(offset + word.start, offset + word.end, text);
        else this.editor.replace(lineEnd, lineEnd, ` ${text}`);
      }
    }
    return this.editor.result();
  }

  private cutLinks({ unlinked, lists }: Changes): void {
    const cut = this.outline.links
      .filter((link) => unlinked.some((l) => l.parent === link.parent && l.child === link.child))
      .map(({ index }) => index);
    for (const index of cut) this.replaceLine(index, []);
    for (const { group, header, body } of this.outline.sections) {
      const isEmptied = body.length > 0 && body.every((index) => cut.includes(index));
      // The header stays where nothing else would declare the group.
      if (isEmptied && lists.get(group)?.last.length) this.replaceLine(header, []);
    }
  }

  private addHosts(group: string, change: ListChange, changes: Changes): void {
    if (change.first.length + change.last.length === 0) return;
    const sections = this.outline.sections.filter((section) => section.group === group);
    const lists = sections.filter(({ kind }) => kind === 'hosts');
    const entries = lists.flatMap(({ body }) => body);
    const byHost = listingsByHost(this.outline.listings, [...change.first, ...change.last]);
    const linesFor = (hosts: string[], neighbour: number | undefined): string[] => {
      const write = this.lineWriterLike(neighbour);
      return arrivals(group, hosts, byHost, changes).map((arrival) =>
        arrival.movedFrom
          ? this.renamed(arrival.movedFrom, arrival.pattern)
          : write(arrival.pattern, arrival.vars),
      );
    };
    const first = linesFor(change.first, entries[0]);
    const last = linesFor(change.last, entries.at(-1));

    const parentHeader = sections.find(({ kind }) => kind === 'children')?.header;
    if (entries.length > 0) {
      this.editor.insertLines(this.offsets[entries[0]!]!, first);
      this.editor.insertLines(this.offsets[entries.at(-1)! + 1]!, last);
    } else if (lists[0]) {
      this.editor.insertLines(this.offsets[lists[0].header + 1]!, [...first, ...last]);
    } else if (parentHeader !== undefined) {
      const gap = changes.unlinked.some(({ parent }) => parent === group) ? [] : [''];
      const lines = [`[${group}]`, ...first, ...last, ...gap];
      this.editor.insertLines(
        this.offsets[this.aboveComments(parentHeader)]!,
        lines,
        NEW_SECTION_RANK,
      );
    } else {
      const gap = this.outline.lines.at(-1)?.trim() ? [''] : [];
      const lines = [...gap, `[${group}]`, ...first, ...last];
      this.editor.insertLines(this.editor.text.length, lines, NEW_SECTION_RANK);
    }
  }

  /** A comment right above a header belongs to it. */
  private aboveComments(header: number): number {
    let index = header;
    while (index > 0 && /^\s*[#;]/.test(this.line(index - 1))) index--;
    return index;
  }

  /** Copies a line's indentation, and the column or tab at which its variables begin. */
  private lineWriterLike(index: number | undefined): (host: string, vars: ValueMap) => string {
    const model = index === undefined ? '' : this.line(index);
    const [, margin = '', name = '', gap = ' '] = /^([ \t]*)(\S*)([ \t]+(?=\w))?/.exec(model)!;
    return (host, vars) => {
      const word = iniWord(host);
      if (vars.size === 0) return margin + word;
      const start = /^  +$/.test(gap) ? `${word} `.padEnd(name.length + gap.length) : word + gap;
      return margin + start + [...vars].map(([key, value]) => iniAssignment(key, value)).join(' ');
    };
  }

  private line(index: number): string {
    return this.outline.lines[index]!.replace(/\r\n$|[\n-\r\x1c-\x1e\u2028\u2029]$/, '');
  }

  private renamed(listing: IniListing, pattern: string): string {
    const line = this.line(listing.index);
    if (pattern === listing.pattern) return line;
    const { start, end } = scanWords(line, true)[0]!;
    return line.slice(0, start) + iniWord(pattern) + line.slice(end);
  }

  private replaceLine(index: number, lines: string[]): void {
    this.editor.replaceLines(this.offsets[index]!, this.offsets[index + 1]!, lines);
  }
}
