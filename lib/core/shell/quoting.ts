const NEEDS_NO_QUOTES = /^[\w@%+=:,./-]+$/;

/** Shell text that is already quoted. */
export class Shell {
  constructor(readonly text: string) {}
}

export function quote(word: string): string {
  if (NEEDS_NO_QUOTES.test(word)) return word;
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Keeps `--flag=` outside the quotes, where people expect it. */
function quoteArgument(word: string): string {
  const flag = /^--[a-z-]+=/.exec(word)?.[0];
  return flag && flag !== word ? flag + quote(word.slice(flag.length)) : quote(word);
}

export function commandLine(argv: readonly string[]): string {
  const words = argv.map((word, index) => {
    // A container engine does not expand the ~ of a mount, so that is left to the shell.
    const isHomeMount = argv[index - 1] === '-v' && word.startsWith('~/');
    return isHomeMount ? `~/${quote(word.slice(2))}` : quoteArgument(word);
  });
  return words.join(' ');
}

type Part = string | number | Shell | readonly string[];

function partText(part: Part): string {
  if (part instanceof Shell) return part.text;
  return typeof part === 'object' ? commandLine(part) : quoteArgument(String(part));
}

/** Builds shell text in which each interpolated string is one word, whatever it holds. */
export function sh(literals: TemplateStringsArray, ...parts: Part[]): Shell {
  const pieces = parts.map((part, index) => partText(part) + literals[index + 1]);
  return new Shell(literals[0] + pieces.join(''));
}

/** Runs each command only if the one before it succeeded. */
export function allOf(commands: readonly Shell[], layout: 'lines' | 'one-line' = 'lines'): Shell {
  const separator = layout === 'lines' ? ' &&\n  ' : ' && ';
  return new Shell(commands.map((command) => command.text).join(separator));
}

export function pipeline(commands: readonly Shell[]): Shell {
  return new Shell(commands.map((command) => command.text).join(' |\n  '));
}

/** The script as one word. Its own quotes turn double where that means the same, for legibility. */
export function asWord(script: Shell): Shell {
  const text = script.text.replace(/\\.|"[^"]*"|'([^']*)'/g, (whole, inside?: string) =>
    inside === undefined || /["$`!]|\\(\\|$)/.test(inside) ? whole : `"${inside}"`,
  );
  return new Shell(quote(text));
}

/** Matches `text` literally in a sed basic regular expression. */
export function sedLiteral(text: string): string {
  return text.replace(/[.[\]*^$\\]/g, '\\$&');
}
