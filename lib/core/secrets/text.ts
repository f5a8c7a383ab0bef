import { isHarmlessValue, isSecretName, MASK } from './names';

const WORTH_A_LOOK = /pass|pw|psk|secret|token|cred|key|auth|bearer|@|--user| -u /i;
const URL_CREDENTIALS = /(:\/\/)(?:([^\s/:@'"]*:)[^\s/]{1,500}|[\w-]{20,500})@/g;
const BEARER = /\b(Bearer )[\w.~+/=-]{8,}/g;
const PROXY_CREDENTIALS = /((?:^|[\s="'])[\w.-]+:)[^\s/@:]+(?=@(?!sha\d)[\w.-]+:\d)/g;
const SSHPASS = /(\bsshpass +-p *)(?:'[^']*'|"[^"]*"|\S+)/g;
const USER_FLAG = /((?:^|\s)(?:--user[= ]|-u )['"]?[\w.@-]+:)[^\s'"]+/g;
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

function maskAssignments(line: string): string {
  let masked = '';
  let copied = 0;
  for (const found of line.matchAll(ASSIGNMENT)) {
    const name = found[1] ?? found[2]!;
    if (found.index < copied || !isSecretName(name)) continue;
    // Switches such as --ask-pass take no value.
    if (found[2] && /^--(?:ask|no)-/.test(name)) continue;
    const start = found.index + found[0].length;
    const pattern = /:\s*$/.test(found[0]) ? FLOW_VALUE : SHELL_WORD;
    pattern.lastIndex = start;
    const value = pattern.exec(line)?.[0] ?? '';
    if (isHarmlessValue(name, unquoted(value))) continue;
    masked += line.slice(copied, start) + MASK;
    copied = start + value.length;
  }
  return (masked + line.slice(copied))
    .replace(URL_CREDENTIALS, (_, scheme: string, user = '') => `${scheme}${user}${MASK}@`)
    .replace(PROXY_CREDENTIALS, `$1${MASK}`)
    .replace(SSHPASS, `$1${MASK}`)
    .replace(BEARER, `$1${MASK}`)
    .replace(USER_FLAG, `$1${MASK}`);
}

/** Walks a text line by line, remembering when a secret goes on below its name. */
export class LineMasker {
  /** Lines indented past this column belong to a secret. */
  private secretColumn: number | undefined;
  private secretIsComment = false;
  private inPrivateKey = false;
  private namesSecret = false;

  mask(line: string): string {
    if (this.secretColumn === undefined && !this.inPrivateKey && !this.namesSecret) {
      if (!WORTH_A_LOOK.test(line)) return line;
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
    return maskAssignments(line.slice(0, key)) + MASK;
  }

  private maskEntry(line: string): string {
    const entry = WHOLE_LINE.exec(line);
    const followsSecretName = this.namesSecret;
    this.namesSecret = false;
    if (!entry) return maskAssignments(line);
    const [head, margin = '', name = '', separator] = entry;
    const value = line.slice(head.length);
    this.namesSecret = name === 'name' && isSecretName(value);
    const isSecret = isSecretName(name) || (followsSecretName && name === 'value');
    if (!isSecret || margin.endsWith('--')) return maskAssignments(line);
    const bare = unquoted(value.replace(/\s#.*/, ''));
    if (bare !== '' && isHarmlessValue(name, bare)) return head + maskAssignments(value);
    if (separator === '=') {
      // In a shell line, a command may follow a harmless first word.
      return isHarmlessValue(name, unquoted(value.split(/\s/, 1)[0]!))
        ? maskAssignments(line)
        : head + MASK;
    }
    this.secretColumn = margin.length;
    this.secretIsComment = margin.includes('#');
    return BLOCK_OPENER.test(value) || /^(?:""|'')$/.test(value) ? line : head + MASK;
  }
}

/** Hides secrets in INI, YAML, JSON or shell text, comments included. Every line stays a line. */
export function maskText(text: string): string {
  if (!WORTH_A_LOOK.test(text)) return text;
  const masker = new LineMasker();
  return text.replace(/[^\r\n]+/g, (line) => masker.mask(line));
}
