// Which variables name a given machine.
import { UnsafeText, type RunView, type Value } from '../../model';
import { valueVar } from './typed';

function textsIn(value: Value | undefined): string[] {
  if (typeof value === 'string') return [value];
  if (value instanceof UnsafeText) return [value.text];
  if (value instanceof Map) return [...value.values()].flatMap(textsIn);
  return Array.isArray(value) ? value.flatMap(textsIn) : [];
}

const IPV6_OR_NAME = /(?:[\da-f]{0,4}:){2,7}[\da-f]{1,4}(?![\w.])|[\w.-]+/gi;
/** What follows a server in a URL or an image's name. */
const PATH = /(?<=[\w\]])\/\S*/g;

/** The words of a variable's value that could be a server's name or address, in lowercase. */
export function serversIn(view: RunView, host: string, name: string): string[] {
  // A value that cannot be evaluated may still name its server in so many words.
  const value = valueVar(view, host, name) ?? view.assignments(host, name).at(-1)?.raw;
  return textsIn(value).flatMap(
    (text) => text.replace(PATH, '').toLowerCase().match(IPV6_OR_NAME) ?? [],
  );
}
