import { isHarmlessValue, isSecretName, MASK } from './names';
import { maskPlaces, mayHoldPlace, type Hide } from './places';

const SECRET_NAME_HINT = /pass|pw|psk|secret|token|cred|key|auth|bgppeers/i;
const CERTIFICATE_KEY_FOLLOWS = /certificate[ -]key\W*$/i;
/** `name=`, `name: `, `"name": ` or `--name `. */
const ASSIGNMENT =
  /(?<![\w.-])(?:([\w.-]+)(?:\\?["'])?[ \t]*(?:=[ \t]*|:(?:[ \t]+|(?=["'])))|(--[\w-]+) +(?!-))/g;
const SHELL_WORD =
  /(?:\\"(?:[^\\]|\\[^"])*\\"|"(?:[^"\\]|\\.)*"|'[^']*'|\{\{.*?\}\}|\\.|[^\s"'\\])+|["'].*/y;
const FLOW_VALUE = /"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|\[[^\]]*\]|\{[^}]*\}+|[^,}\]]+/y;
/** A line that is one YAML entry or one INI variable, perhaps commented out. */
const WHOLE_LINE = /^([\s#;-]{0,200})["']?([\w./-]+)["']?[ \t]*(:(?=\s|$)|=)[ \t]*/;
const BLOCK_OPENER = /^(?:[!&]\S+\s*)*(?:[|>][-+\d]*|[[{],?)?\s*(?:#.*)?$/;

const unquoted = (text: string): string => text.trim().replace(/^(["'])(.*)\1,?$/, '$2');

const isWorthALook = (text: string): boolean => SECRET_NAME_HINT.test(text) || mayHoldPlace(text);

function maskAssignments(line: string, hide: Hide): string {
  let masked = '';
  let copied = 0;
  for (const found of line.matchAll(ASSIGNMENT)) {
    const name = found[1] ?? found[2]!;
    if (found.index < copied || !isSecretName(name)) continue;
    // Switches such as --ask-pass take no value.
    if (found[2] && /^--(?:ask|no)-/.test(name)) continue;
    // As in "First pass: drain w1".
    if (/^pass: /i.test(found[0]) && /\w $/.test(line.slice(found.index - 2, found.index)))
      continue;
    const start = found.index + found[0].length;
    const pattern = /:\s*$/.test(found[0]) ? FLOW_VALUE : SHELL_WORD;
    pattern.lastIndex = start;
    const value = pattern.exec(line)?.[0] ?? '';
    if (isHarmlessValue(name, unquoted(value))) continue;
    masked += line.slice(copied, start) + hide(unquoted(value));
    copied = start + value.length;
  }
  return maskPlaces(masked + line.slice(copied), hide);
}

/** Walks a text line by line, remembering when a secret goes on below its name. */
export class LineMasker {
  /** Lines indented past this column belong to a secret. */
  private secretColumn: number | undefined;
  private secretIsComment = false;
  private inPrivateKey = false;
  private namesSecret = false;
  /** kubeadm prints the key on the line after these words. */
  private certificateKeyFollows = false;

  constructor(private readonly hide: Hide = () => MASK) {}

  mask(line: string): string {
    const shown = this.certificateKeyFollows ? line.replace(/\b[\da-f]{64}\b/, this.hide) : line;
    if (line.trim() !== '') this.certificateKeyFollows = CERTIFICATE_KEY_FOLLOWS.test(line);
    return this.maskLine(shown);
  }

  private maskLine(line: string): string {
    if (this.secretColumn === undefined && !this.inPrivateKey && !this.namesSecret) {
      if (!isWorthALook(line)) return line;
    }
    const margin = (this.secretIsComment ? /^[\s#]*/ : /^\s*/).exec(line)![0];
    const content = line.slice(margin.length);
    if (content === '') return line;
    if (this.secretColumn !== undefined) {
      const least = this.secretColumn + (content.startsWith('- ') ? 0 : 1);
      if (margin.length >= least && margin.includes('#') === this.secretIsComment) {
        return margin + MASK;
      }
      this.secretColumn = undefined;
    }
    if (this.inPrivateKey) {
      this.inPrivateKey = !line.includes('-----END');
      return margin + MASK;
    }
    const key = line.search(/-----BEGIN [A-Z ]*PRIVATE KEY/);
    if (key < 0) return this.maskEntry(line);
    this.inPrivateKey = !line.includes('-----END');
    return maskAssignments(line.slice(0, key), this.hide) + MASK;
  }

  private maskEntry(line: string): string {
    const entry = WHOLE_LINE.exec(line);
    const followsSecretName = this.namesSecret;
    this.namesSecret = false;
    if (!entry) return maskAssignments(line, this.hide);
    const [head, margin = '', name = '', separator] = entry;
    const value = line.slice(head.length);
    this.namesSecret = name === 'name' && isSecretName(value);
    const isSecret = isSecretName(name) || (followsSecretName && name === 'value');
    if (!isSecret || margin.endsWith('--')) return maskAssignments(line, this.hide);
    const bare = unquoted(value.replace(/\s#.*/, ''));
    if (bare !== '' && isHarmlessValue(name, bare)) return head + maskAssignments(value, this.hide);
    if (separator === '=') {
      // In a shell line, a command may follow a harmless first word.
      return isHarmlessValue(name, unquoted(value.split(/\s/, 1)[0]!))
        ? maskAssignments(line, this.hide)
        : head + this.hide(bare);
    }
    this.secretColumn = margin.length;
    this.secretIsComment = margin.includes('#');
    return BLOCK_OPENER.test(value) || /^(?:""|'')$/.test(value) ? line : head + this.hide(bare);
  }
}

/** Hides secrets in INI, YAML, JSON or shell text, comments included. Every line stays a line. */
export function maskText(text: string, hide?: Hide): string {
  if (!isWorthALook(text)) return text;
  const masker = new LineMasker(hide);
  return text.replace(/[^\r\n]+/g, (line) => masker.mask(line));
}

/** The passwords and tokens that `maskText` would hide inside a longer text. */
export function secretsInside(text: string): string[] {
  const found: string[] = [];
  maskText(text, (secret) => {
    found.push(secret);
    return MASK;
  });
  return found;
}
