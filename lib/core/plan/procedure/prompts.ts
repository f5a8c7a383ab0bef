// What a terminal or a wiki puts around a command.

export interface Prompt {
  /** The machine that it names. */
  host?: string;
  /** What was typed at it. */
  typed: string;
}

/** A virtualenv, a kube context or the time of day. */
const PREFIX = /^(?:(?:\([^()]{1,60}\)|\[\d\d:\d\d(?::\d\d)?\]) *){1,3}/;
const BRANCH = String.raw`(?: ?[([][^()[\]]{1,60}[)\]])?`;
const FOLDER = String.raw`[~/][^\s$#%]*`;

/** Each ends with the prompt's sign. The first group is the host. */
const SHAPES = [
  // [deploy@bastion kubespray (main)]$
  String.raw`\[[\w.-]+@([\w.-]+)(?:[: ][^\]]{0,120})?\]${BRANCH} ?[$#%] *`,
  // root@cp2:~#, ops@jump ~/kubespray (main) $
  String.raw`[\w.-]+@([\w.-]+)(?:[: ][^\s$#%]+)?${BRANCH} ?[$#%] *`,
  // cp1:~ #, laptop:kubespray ops$
  String.raw`([\w.-]+):(?:${FOLDER}${BRANCH} ?[$#]|[\w.~-]+ [\w.-]+\$)(?: +|$)`,
  // bash-5.1#
  String.raw`-?(?:ba|z)?sh-[\d.]+[$#](?: +|$)`,
  // cp1#
  String.raw`([a-z][\w.-]*)[$#%](?: +|$)`,
  // cp1 ~ #. Without the digit, `cd / # top` would be a prompt.
  String.raw`([A-Za-z][\w.-]*\d) (?:~\S*|/[\w/-]*) [$#](?: +|$)`,
  // ~/kubespray (main) $, / #
  String.raw`(?:${FOLDER}${BRANCH} ?[$%❯]|[~/] #)(?: +|$)`,
  String.raw`➜ +\S+(?: git:\([^)]*\))?(?: ✗)?(?: +|$)`,
  // curl's progress table starts with "% Total".
  String.raw`(?:[$❯]|%(?! Total))(?: +|$)`,
].map((shape) => new RegExp(`^(?:${shape})`));

/** A bare `# ` is not among these: the line alone cannot tell it from a comment. */
export function promptOf(line: string): Prompt | undefined {
  const rest = line.replace(PREFIX, '');
  for (const shape of SHAPES) {
    const match = shape.exec(rest);
    if (match) return { host: match[1], typed: rest.slice(match[0].length) };
  }
  return undefined;
}

const FENCE = /^(?:(?:`{3,}|~{3,}) ?[\w+-]*|\{(?:code|noformat)(?::[^}]*)?\}|<\/?pre>|-{3,})$/;
/** `> /etc/x` is no quotation: it empties the file. */
const LIST_MARK = /^(?:> +(?![/~.$]))*(?:(?:\d{1,3}[.)]|[-*•]) +(?:\[[ x]\] +)?)?/;
const INLINE_CODE = /^(?:(`+) ?([^`]+?) ?\1|`{3}([^`]+)|([^`]+)`{3})$/;

export const isFence = (line: string): boolean => FENCE.test(line.trim());

/** The line without a list's mark or its backticks. `isCode`: backticks fenced the whole of it. */
export function withoutMarkup(line: string): { text: string; isCode: boolean } {
  const text = line.trim().replace(LIST_MARK, '');
  const [, , fenced, opened, closed] = INLINE_CODE.exec(text) ?? [];
  const code = fenced ?? opened ?? closed;
  return { text: (code ?? text).trim(), isCode: code !== undefined };
}
