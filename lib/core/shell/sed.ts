type LineEdit = (line: string) => string | undefined;

// With no repeated groups and this few stars, a pattern cannot take long on a line of a manifest.
const MOST_STARS = 3;

function toRegExp(pattern: string, extended: boolean, flags: string): RegExp | undefined {
  // Basic syntax escapes its operators, and JavaScript its literals, so the two are swapped.
  const source = extended
    ? pattern
    : pattern.replace(/\[\^?[^\]]+\]|\\.|[(){}|+?]/g, (token) => {
        if (/^\\[(){}|+?]$/.test(token)) return token.slice(1);
        return token.length === 1 ? `\\${token}` : token;
      });
  const repeats = source.match(/(?<!\\)[*+{]/g)?.length ?? 0;
  if (repeats > MOST_STARS || /\)[*+{]|\[:/.test(source)) return undefined;
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

function splitAt(text: string, delimiter: string): string[] {
  const parts: string[] = [];
  let part = '';
  for (const [token] of text.matchAll(/\\?[^]/g)) {
    if (token === delimiter) {
      parts.push(part);
      part = '';
    } else {
      part += token === `\\${delimiter}` ? delimiter : token;
    }
  }
  return [...parts, part];
}

function readScript(script: string, extended: boolean): LineEdit | undefined {
  if (script.startsWith('/')) {
    const [pattern = '', command] = splitAt(script.slice(1), '/');
    const address = toRegExp(pattern, extended, '');
    if (!address || command !== 'd') return undefined;
    return (line) => (address.test(line) ? undefined : line);
  }

  const parts = script.startsWith('s') ? splitAt(script.slice(2), script[1] ?? '') : [];
  const [pattern = '', replacement = '', flags] = parts;
  if (parts.length !== 3 || (flags !== '' && flags !== 'g')) return undefined;
  const search = toRegExp(pattern, extended, flags);
  if (!search) return undefined;
  return (line) =>
    line.replace(search, (...groups: unknown[]) =>
      replacement.replace(/\\(\d)|\\(.)|&/g, (_, number?: string, escaped?: string) => {
        const group = groups[Number(number ?? 0)];
        return escaped ?? (typeof group === 'string' ? group : '');
      }),
    );
}

export interface SedProgram {
  scripts: string[];
  extended: boolean;
}

const LONGEST_LINE = 2000;

/** Runs `s` and `d` commands over `text`. Undefined where the program uses anything else. */
export function applySed({ scripts, extended }: SedProgram, text: string): string | undefined {
  let lines = text.split('\n');
  for (const script of scripts) {
    const edit = readScript(script, extended);
    if (!edit) return undefined;
    lines = lines.flatMap((line) => edit(line) ?? []);
    if (lines.some((line) => line.length > LONGEST_LINE)) return undefined;
  }
  return lines.join('\n');
}

const ADDRESS = String.raw`(?:\d+|\$|/(?:\\.|[^\\/\n])*/I?)`;
const SUBSTITUTION = String.raw`s([^\\\n\w])(?:\\.|(?!\1)[^\\\n])*\1(?:\\.|(?!\1)[^\\\n])*\1[gpIi\d]*`;
const PRINTING = new RegExp(
  String.raw`\s*(?:${ADDRESS}(?:,${ADDRESS})?)? *!? *(?:[pdq=]|${SUBSTITUTION}) *(?:[;\n]|$)`,
  'gy',
);

/** sed can write files and run programs without `-i`, by its `w` and `e` commands and flags. */
export function onlyPrints({ scripts }: SedProgram): boolean {
  return scripts.every((script) => script.replace(PRINTING, '').trim() === '');
}
