import { InputError, type ValueMap } from '../../model';
import { parseYaml } from '../files/yaml/document';

export interface ExtraVars {
  vars: ValueMap;
  /** The arguments that name a file, or that Ansible would refuse. */
  unreadable: string[];
}

/** Reads the arguments of `-e`, later ones winning. `key=value` always gives text. */
export function parseExtraVars(texts: readonly string[]): ExtraVars {
  const vars: ValueMap = new Map();
  const unreadable: string[] = [];
  for (const text of texts) {
    const read = readArgument(text);
    if (!read) unreadable.push(text);
    for (const [name, value] of read ?? []) vars.set(name, value);
  }
  return { vars, unreadable };
}

function readArgument(text: string): ValueMap | undefined {
  if (/^[@/.]/.test(text)) return undefined;
  return /^[{[]/.test(text) ? readMapping(text) : readPairs(text);
}

function readMapping(text: string): ValueMap | undefined {
  try {
    const value = parseYaml(text, '-e');
    return value instanceof Map ? value : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

const ESCAPES = new Map(Object.entries({ n: '\n', t: '\t', r: '\r' }));

/** Words with no `=` define nothing: Ansible accepts them in silence. */
function readPairs(text: string): ValueMap | undefined {
  const words = splitWords(text);
  if (!words) return undefined;
  const vars: ValueMap = new Map();
  for (const word of words) {
    const decoded = word.replace(
      /\\([\\'"ntr])/g,
      (_, letter: string) => ESCAPES.get(letter) ?? letter,
    );
    const equals = decoded.indexOf('=', 1);
    if (equals < 0) continue;
    const value = decoded.slice(equals + 1).trim();
    vars.set(decoded.slice(0, equals).trim(), value.replace(/^(['"])([^]*)\1$/, '$2'));
  }
  return vars;
}

/** Unlike a shell, Ansible keeps the quotes, and keeps a Jinja block in one word. */
function splitWords(text: string): string[] | undefined {
  const words = [''];
  let quote: string | undefined;
  let openBlocks = 0;
  for (const [piece] of text.matchAll(/\\['"]|\{[{%#]|[}%#]\}|[^]/g)) {
    if (piece === quote) quote = undefined;
    else if (piece === '"' || piece === "'") quote ??= piece;
    else if (/^\{./.test(piece)) openBlocks += 1;
    else if (/^.\}/.test(piece)) openBlocks = Math.max(0, openBlocks - 1);

    if (/^[ \n]$/.test(piece) && !quote && openBlocks === 0) words.push('');
    else words[words.length - 1] += piece;
  }
  return quote || openBlocks > 0 ? undefined : words;
}
