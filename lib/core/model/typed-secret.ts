// A warning only, so it is narrow: a false alarm teaches people to click past it.

/** `NAME=value`, `--name=value`, `"name": "value"`, and `name: value` where the name is no English word. */
const ASSIGNED =
  /(?<![\w.-])([\w.-]+)(?:=|\\?["']: *|(?<=[_-]\w{1,40}): +)(\\?["'][^"'\n]*|[^\s"']+)/g;
/** A short plain word after a flag is prose, as in "the --token flag". */
const FLAG = /(?<!\S)(--[\w-]+) +(?![a-z]{1,6}(?![\w.!@#-]))(["'][^"'\n]*|[^\s"'-][^\s"']*)/g;
/** In prose, only a word with a digit or a sign in it: "password: see the vault" holds none. */
const IN_PROSE =
  /\b(password|passphrase|token|secret)(?::| is) +["']?(?=\S*[\d!@#%^&*])([^\s"']{6,})/gi;

const KINDS: [name: RegExp, phrase: string][] = [
  [/(?:password|passwd|passphrase|[_-]pass|sshpass|[_-]pwd?|rootpw|bindpw)$/i, 'a password'],
  [/token$/i, 'a token'],
  [/(?:(?:api|access|secret|certificate|encryption)[_-]?key|[a-z]_secret|^secret)$/i, 'a key'],
];
/** These take no value, so the next word is something else. */
const SWITCH = /^--(?:ask|no|skip|with|show|print|use)-/;

const SHAPES: [shape: RegExp, phrase: string][] = [
  [/-----BEGIN [A-Z ]*PRIVATE KEY()/g, 'a private key'],
  [/:\/\/[^\s/:@'"]+:(?!\d+\/)([^\s'"]{1,200})@[\w[]/g, 'a password in a URL'],
  [/\bsshpass +-p *(\S+)/g, 'a password'],
  [/\b(?:curl|etcdctl)\b[^\n|;&]{0,500}? (?:-u *|--user[= ])["']?[\w.@-]+:(\S+)/g, 'a password'],
  [/\b(?:Bearer|Authorization: Basic) +(?![a-z]+\b)([\w.~+/=-]{8,})/g, 'a token'],
  [
    /(?<![\w.-])(?=[a-z]{0,5}\d|.{7}[a-z]{0,15}\d)([a-z\d]{6}\.[a-z\d]{16})(?![\w-]|\.\w)/g,
    'a token',
  ],
];

/** A variable, a template, a file, a placeholder or a switch stands where the secret would. */
function standsForSecret(value: string): boolean {
  const bare = value.replace(/^\\?["']/, '');
  const isLiteral = value.startsWith("'");
  return (
    (!isLiteral && /^\$[A-Za-z_{(]/.test(bare)) ||
    /^(?:\$[A-Z_{(]|`|\{\{|<|[@~]?\.{0,2}\/|@[\w./-]+\.\w+$|\*{3}|\.{3}|…|\\?$)/.test(bare) ||
    /^(?:true|false|yes|no|none|null|x{3,}|redacted)\W*$/i.test(bare)
  );
}

/** What seems to be typed into a command or a note, as a phrase such as "a password". */
export function typedSecretIn(text: string): string | undefined {
  for (const [shape, phrase] of SHAPES) {
    const values = [...text.matchAll(shape)].map((found) => found[1]!);
    if (values.some((value) => value === '' || !standsForSecret(value))) return phrase;
  }
  const named = [ASSIGNED, FLAG, IN_PROSE].flatMap((pattern) => [...text.matchAll(pattern)]);
  for (const [, name = '', value = ''] of named) {
    const phrase = KINDS.find(([kind]) => kind.test(name))?.[1];
    if (phrase && !SWITCH.test(name) && !standsForSecret(value)) return phrase;
  }
  return undefined;
}
