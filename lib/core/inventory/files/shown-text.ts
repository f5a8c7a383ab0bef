// An inventory's file with the values hidden that its reader may not see.
import { InputError, VaultText, type Inventory, type SourceFile, type Value } from '../../model';
import type { Audience, Secrets } from '../secrets/inventory-secrets';
import { MASK } from '../secrets/names';
import { textOf, withoutCiphertext } from '../secrets/values';
import { linesOf, splitLines } from './encoding';
import { isVaultFile } from './read/file-checks';
import { readHostsFile } from './read/hosts-file';
import type { IniOutline } from './read/ini-outline';
import { parsePythonLiteral } from './read/python-literal';
import { scanWords } from './shell-words';
import { sameValue } from './values';
import { YamlDocument } from './yaml/document';
import { isMergeKey, type Entry, type YamlNode } from './yaml/nodes';

type MaskVariable = (name: string, value: Value) => Value;

/** Offsets in a text. */
interface Span {
  start: number;
  end: number;
}

interface Replacement extends Span {
  text: string;
}

/** A variable that is commented out: `name=value` anywhere, or a line of `# some_name: value`. */
const IN_COMMENT =
  /(?<![\w.-])([a-z_]\w*)=("[^"]*"|'[^']*'|\S+)|(?<=^[#\s-]{1,80})([a-z]\w*): +("[^"]*"|'[^']*'|\S+)(?=\s*(?:#|$))/g;

const maskLines = (text: string): string => text.replace(/\S[^\r\n]*/g, MASK);

function replaced(text: string, replacements: Replacement[]): string {
  let [result, copied] = ['', 0];
  for (const { start, end, text: shown } of replacements.sort((a, b) => a.start - b.start)) {
    result += text.slice(copied, start) + shown;
    copied = end;
  }
  return result + text.slice(copied);
}

/** What stands in for a value as it is written; undefined if it may be shown. */
function standIn(name: string, value: Value, mask: MaskVariable): string | undefined {
  const shown = mask(name, value);
  if (sameValue(shown, value)) return undefined;
  const text = textOf(shown);
  return text === undefined || /[\r\n]/.test(text) ? MASK : text;
}

function maskComment(comment: string, mask: MaskVariable): string {
  return comment.replace(IN_COMMENT, (whole, ...groups: (string | undefined)[]) => {
    const [name = '', written = ''] = groups[0] === undefined ? groups.slice(2) : groups;
    const shown = standIn(name, parsePythonLiteral(written), mask);
    return shown === undefined ? whole : whole.slice(0, -written.length) + shown;
  });
}

function maskHostLine(line: string, mask: MaskVariable): string {
  const words = scanWords(line, true);
  const replacements = words.flatMap(({ text, start, end }): Replacement[] => {
    const equals = text.indexOf('=');
    const name = text.slice(0, equals);
    const shown =
      equals < 0 ? undefined : standIn(name, parsePythonLiteral(text.slice(equals + 1)), mask);
    if (shown === undefined) return [];
    // Ansible ends a word at "#", but whoever wrote it meant the rest to be part of the value.
    const rest = /^#\S*/.exec(line.slice(end))?.[0] ?? '';
    return [{ start, end: end + rest.length, text: `${name}=${shown}` }];
  });
  const start = Math.max(words.at(-1)?.end ?? 0, replacements.at(-1)?.end ?? 0);
  const comment = { start, end: line.length, text: maskComment(line.slice(start), mask) };
  return replaced(line, [...replacements, comment]);
}

function maskIniLine(line: string, isVariable: boolean, mask: MaskVariable): string {
  if (/^\s*[#;]/.test(line)) return maskComment(line, mask);
  if (!line.includes('=')) return line;
  if (!isVariable) return maskHostLine(line, mask);
  return line.replace(/^([^=]*)=([ \t]*)(.*\S)/, (whole, name: string, gap, written: string) => {
    const text = standIn(name.trim(), parsePythonLiteral(written), mask);
    return text === undefined ? whole : `${name}=${gap}${text}`;
  });
}

function maskIni(text: string, outline: IniOutline, mask: MaskVariable, read: Span[]): string {
  const { lines, sections } = outline;
  const inVars = new Set(sections.flatMap(({ kind, body }) => (kind === 'vars' ? body : [])));
  const replacements: Replacement[] = [];
  let [index, start] = [0, 0];
  for (const span of read) {
    for (; index < lines.length && start < span.end; index++) {
      const line = lines[index]!;
      const end = start + line.length;
      const shown = end > span.start ? maskIniLine(line, inVars.has(index), mask) : line;
      if (shown !== line) replacements.push({ start, end, text: shown });
      start = end;
    }
  }
  return replaced(text, replacements);
}

const leafText = (value: Value): string | undefined =>
  value instanceof VaultText ? value.ciphertext : textOf(value);

/** Each text or number of a value, with what is shown for it. */
function shownLeaves(
  real: Value,
  shown: Value | undefined,
  found = new Map<string, string>(),
): Map<string, string> {
  if (Array.isArray(real) && Array.isArray(shown)) {
    real.forEach((item, index) => shownLeaves(item, shown[index], found));
  } else if (real instanceof Map && shown instanceof Map) {
    real.forEach((item, key) => shownLeaves(item, shown.get(key), found));
  } else {
    const text = leafText(real);
    // What is hidden in one field is hidden in all.
    if (text !== undefined && (found.get(text) ?? text) === text)
      found.set(text, leafText(shown ?? MASK) ?? MASK);
  }
  return found;
}

const entriesOf = (node: YamlNode): Entry[] => (node.kind === 'mapping' ? node.entries : []);
const valuesIn = (node: YamlNode): YamlNode[] =>
  node.kind === 'sequence' ? node.items : entriesOf(node).map(({ value }) => value);

/** Walks the text as it is written, so that a duplicate key, which Ansible drops, is hidden too. */
class YamlMasker {
  readonly replacements: Replacement[] = [];

  constructor(
    private readonly document: YamlDocument,
    private readonly mask: MaskVariable,
    private readonly read: Span[],
  ) {}

  groups(node: YamlNode): void {
    for (const { key, value } of entriesOf(node)) {
      if (isMergeKey(key)) this.groups(value);
      else if (value.kind === 'mapping') this.group(value);
      else if (!this.document.isJson) this.variable('', value);
    }
  }

  private group(body: YamlNode): void {
    for (const entry of entriesOf(body)) {
      const [section, { value }] = [this.document.keyOf(entry), entry];
      if (section === 'vars') this.variables(value);
      else if (section === 'children') this.groups(value);
      else if (section !== 'hosts' && section !== 'hostvars') this.variable(section, value);
      else for (const host of entriesOf(value)) this.variables(host.value);
    }
  }

  variables(node: YamlNode): void {
    if (!this.read.some(({ start, end }) => node.start < end && node.end > start)) return;
    if (node.kind !== 'mapping') return this.variable('', node);
    for (const entry of node.entries) {
      if (isMergeKey(entry.key)) this.variables(entry.value);
      else this.variable(this.document.keyOf(entry), entry.value);
    }
  }

  private variable(name: string, node: YamlNode): void {
    if (node.kind === 'alias') return;
    const value = this.document.value(node);
    this.leaves(node, shownLeaves(value, this.mask(name, value)));
  }

  private leaves(node: YamlNode, shown: ReadonlyMap<string, string>): void {
    if (node.kind !== 'scalar') return valuesIn(node).forEach((one) => this.leaves(one, shown));
    const text = leafText(this.document.value(node));
    const standIn = text === undefined ? undefined : (shown.get(text) ?? MASK);
    if (standIn === text) return;
    const { start, end } = node;
    const written = this.document.text.slice(start, end);
    const isOneLine = standIn !== undefined && !/[\r\n]/.test(written + standIn);
    this.replacements.push({ start, end, text: isOneLine ? standIn : maskLines(written) });
  }
}

function maskYaml(
  document: YamlDocument,
  top: 'groups' | 'variables',
  mask: MaskVariable,
  read: Span[],
): string {
  const masker = new YamlMasker(document, mask, read);
  masker[top](document.root);
  const text = replaced(document.text, masker.replacements);
  return text.replace(/(?<!\S)#[^\r\n]*/g, (comment) => maskComment(comment, mask));
}

function maskVariables(
  { source }: Inventory,
  file: SourceFile,
  mask: MaskVariable,
  read: Span[],
): string | undefined {
  if (isVaultFile(file)) return undefined;
  try {
    if (file.path !== source.hostsFile) {
      return maskYaml(new YamlDocument(file.text, file.path), 'variables', mask, read);
    }
    const { outline } = readHostsFile(file);
    return outline.kind === 'ini'
      ? maskIni(file.text, outline, mask, read)
      : maskYaml(outline.document, 'groups', mask, read);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function spansOf(lines: readonly string[], wanted: readonly number[]): Span[] {
  const spans: Span[] = [];
  let [line, start] = [0, 0];
  for (const index of wanted) {
    for (; line < index; line++) start += lines[line]!.length;
    const [last, end] = [spans.at(-1), start + lines[index]!.length];
    if (last?.end === start) last.end = end;
    else spans.push({ start, end });
  }
  return spans;
}

/** Looks only at the spans that will be `read`. A viewer is shown nothing of an unreadable file. */
function withoutHiddenVariables(
  inventory: Inventory,
  file: SourceFile,
  secrets: Secrets,
  audience: Audience,
  read: Span[],
): string {
  const mask: MaskVariable = (name, value) => {
    const shown = secrets.maskVariable(name, value, audience);
    return audience === 'owner' ? shown : withoutCiphertext(shown);
  };
  const text = maskVariables(inventory, file, mask, read);
  return text ?? (audience === 'owner' ? file.text : maskLines(file.text));
}

/** Every line stays a line. */
export function shownText(
  inventory: Inventory,
  file: SourceFile,
  secrets: Secrets,
  audience: Audience,
): string {
  const whole = [{ start: 0, end: Infinity }];
  return secrets.mask(withoutHiddenVariables(inventory, file, secrets, audience, whole));
}

/** Only the `wanted` lines, given in order: masking thousands of hosts takes long. */
export function shownLines(
  inventory: Inventory,
  file: SourceFile,
  secrets: Secrets,
  audience: Audience,
  wanted: readonly number[],
): string[] {
  const read = spansOf(linesOf(file), wanted);
  const text = withoutHiddenVariables(inventory, file, secrets, audience, read);
  const lines = text === file.text ? linesOf(file) : splitLines(text);
  return splitLines(secrets.mask(wanted.map((index) => lines[index]).join('')));
}
