import {
  InputError,
  locate,
  type Definition,
  type SourceFile,
  type SourceLocation,
  type VariableTable,
} from '../../../model';
import { withoutMisplacedValue } from '../../secrets/known-variables';
import { MASK } from '../../secrets/names';
import { maskText } from '../../secrets/text';
import { limitError, LIMITS } from '../limits';
import { splitShellWords } from '../shell-words';
import { invisibleSpaces } from '../text-faults';
import { spendOnItems } from '../weights';
import { NO_VARIABLES, type InventoryBuilder } from './builder';
import { EarlierListings, movedTo } from './earlier-listings';
import type { IniOutline, IniSection } from './ini-outline';
import { parsePythonLiteral } from './python-literal';

const SECTION = /^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$/s;
const CHILD = /^([^:\]\s]+)\s*(?:#.*)?$/s;
// Python ends lines at all of these; in a legacy code page \x85 is only part of a character.
const UNICODE_LINE = /[^\n-\r\x1c-\x1e\x85\u2028\u2029]*(?:\r\n|[^]|$)/g;
const BYTEWISE_LINE = /[^\n-\r\x1c-\x1e]*(?:\r\n|[^]|$)/g;

function quote(line: string): string {
  const masked = maskText(line).replace(/[^\s=]+\s*=\s*\S*/g, withoutMisplacedValue);
  // What follows a secret may be the rest of it.
  const shown = masked === line ? line : masked.slice(0, masked.indexOf(MASK) + MASK.length);
  return JSON.stringify(shown.length > 120 ? `${shown.slice(0, 120)}…` : shown);
}

const refuse = (cause: string): InputError => new InputError({ cause });

function assignmentsIn(words: string[], line: string, at: SourceLocation): VariableTable {
  const vars = new Map<string, Definition>();
  for (const word of words) {
    const equals = word.indexOf('=');
    if (equals < 0) {
      const hint = word.startsWith(';')
        ? 'a comment after a host begins with #, not ;'
        : 'put a value with spaces in quotes, and no spaces around =';
      throw refuse(`expected key=value after the host in ${quote(line)}: ${hint}`);
    }
    vars.set(word.slice(0, equals), { value: parsePythonLiteral(word.slice(equals + 1)), at });
  }
  return vars;
}

class IniReader {
  readonly outline: IniOutline;
  private section: IniSection = { group: 'ungrouped', kind: 'hosts', header: -1, body: [] };
  /** Groups that were named before they were declared, with the parents that wait for them. */
  private readonly awaited = new Map<
    string,
    { at: SourceLocation; parents: Map<string, SourceLocation> }
  >();

  constructor(
    private readonly builder: InventoryBuilder,
    lines: string[],
    private readonly earlier?: EarlierListings,
  ) {
    this.outline = { kind: 'ini', lines, sections: [this.section], listings: [], links: [] };
  }

  read(): void {
    this.outline.lines.forEach((raw, index) => {
      const at = { file: this.builder.file, line: index + 1 };
      try {
        if (raw.length > LIMITS.iniLine) throw limitError('iniLine');
        const known = this.section.kind === 'hosts' && this.earlier?.take(raw);
        if (known) return this.list(known.pattern, movedTo(known, index, at), index, at);
        const line = (raw.endsWith('\n') ? raw : raw.replace(/[\x1c-\x1e\x85]$/, '')).trim();
        if (line !== '' && line[0] !== '#' && line[0] !== ';') this.readLine(line, index, at);
      } catch (error) {
        throw locate(error, at);
      }
    });
    for (const [name, { at, parents }] of this.awaited) {
      const [parent] = parents.keys();
      const use = parent ? `[${parent}:children] lists ${name}` : `[${name}:vars] sets variables`;
      throw new InputError({ ...at, cause: `${use}, but there is no [${name}] section: add one` });
    }
  }

  private readLine(line: string, index: number, at: SourceLocation): void {
    const header = line[0] === '[' ? SECTION.exec(line) : null;
    if (header) return this.openSection(header[1]!, header[2] ?? 'hosts', index, at);
    if (line[0] === '[' && (line.endsWith(']') || /^\[[^\]]*\]\s*;/.test(line))) {
      throw refuse(`${quote(line)} is not a section header: it takes no spaces and no ; comment`);
    }
    if (this.section.kind === 'hosts') return this.readHost(line, index, at);
    this.section.body.push(index);
    if (this.section.kind === 'vars') this.readVariable(line, at);
    else this.readChild(line, index, at);
  }

  private openSection(group: string, kind: string, header: number, at: SourceLocation): void {
    if (kind !== 'hosts' && kind !== 'children' && kind !== 'vars') {
      throw refuse(`[${group}:${kind}] is no kind of section: use :children or :vars`);
    }
    if (kind === 'vars' && !this.builder.groups.has(group) && !this.awaited.has(group)) {
      this.awaited.set(group, { at, parents: new Map() });
    }
    this.builder.addGroup(group, at);
    if (kind !== 'vars') {
      for (const [parent, link] of this.awaited.get(group)?.parents ?? []) {
        this.builder.addChild(parent, group, link);
      }
      this.awaited.delete(group);
    }
    this.section = { group, kind, header, body: [] };
    this.outline.sections.push(this.section);
  }

  private readHost(line: string, index: number, at: SourceLocation): void {
    const words = splitShellWords(line, { comments: true });
    const pattern = words.shift() ?? '';
    if (pattern.startsWith('```')) throw refuse('this is a Markdown fence: remove it');
    if (pattern === '---' || pattern.endsWith(':')) {
      throw refuse(`${quote(pattern)} is YAML, and cannot be a host in an INI inventory`);
    }
    const vars = words.length > 0 ? assignmentsIn(words, line, at) : NO_VARIABLES;
    this.list(pattern, vars, index, at);
  }

  private list(pattern: string, vars: VariableTable, index: number, at: SourceLocation): void {
    const { group, body } = this.section;
    const hosts = this.builder.addHosts(group, pattern, vars, at);
    body.push(index);
    this.outline.listings.push({ group, pattern, hosts, vars, index });
  }

  private readVariable(line: string, at: SourceLocation): void {
    const { group } = this.section;
    const equals = line.indexOf('=');
    if (equals < 0) throw refuse(`expected key=value in [${group}:vars], not ${quote(line)}`);
    const text = line.slice(equals + 1).trim();
    const value = parsePythonLiteral(text);
    if (value === text && /\s[#;]\s/.test(text)) {
      const cause = 'Ansible takes this comment as part of the value: give it a line of its own';
      this.builder.warnings.push({ ...at, cause });
    }
    this.builder.setVariable(group, line.slice(0, equals).trim(), { value, at });
  }

  private readChild(line: string, index: number, at: SourceLocation): void {
    const parent = this.section.group;
    const child = withoutMisplacedValue(CHILD.exec(line)?.[1] ?? '');
    if (!child) throw refuse(`expected a group's name in [${parent}:children], not ${quote(line)}`);
    this.outline.links.push({ parent, child, index });
    // A child takes its place among its siblings only once it is declared.
    if (this.builder.groups.has(child)) return this.builder.addChild(parent, child, at);
    if (!this.awaited.has(child)) this.awaited.set(child, { at, parents: new Map() });
    this.awaited.get(child)!.parents.set(parent, at);
  }
}

export function readIni(
  file: SourceFile,
  builder: InventoryBuilder,
  earlier?: IniOutline,
): IniOutline {
  spendOnItems(file.text, file.path);
  const lines = file.text.match(file.encoding === 'latin1' ? BYTEWISE_LINE : UNICODE_LINE) ?? [];
  const reader = new IniReader(
    builder,
    lines.filter(Boolean),
    earlier && new EarlierListings(earlier),
  );
  reader.read();
  builder.warnings.push(...invisibleSpaces(file.text, file.path));
  return reader.outline;
}
