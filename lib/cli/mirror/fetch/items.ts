// What `check` and `prepare` share: going through a list, and the places that may hold an item.
import {
  parseImageName,
  readMirrorList,
  withoutLogin,
  type ListedFile,
  type ListedImage,
  type MirrorList,
} from '@/lib/core/inventory';
import { readText } from '../folder';
import { doubtLines } from '../list-text';
import { warn } from '../../output';
import { closeConnections, FetchError, send, type Ask, type Reply } from './http';
import { fileAuthorization } from './logins';
import { endpointOf, Repository } from './repository';

export function openList(path: string): MirrorList {
  const list = readMirrorList(readText(path), path);
  warn(doubtLines(list));
  return list;
}

/** A URL with nothing in it that could be a login. */
export const shownUrl = (url: string): string => withoutLogin(url).replace(/[?#].*/, '');

export const labelOf = (item: ListedFile | ListedImage): string =>
  'url' in item ? shownUrl(item.url) : item.name;

export function askFor(url: string, insecure: boolean | undefined, ask: Ask = {}): Promise<Reply> {
  const headers = { ...ask.headers, authorization: fileAuthorization(url) };
  return send(url, { ...ask, headers, insecure });
}

/** Where the hosts will look, in their order. */
export function repositoriesOf({ name, endpoints, insecure }: ListedImage): Repository[] {
  const all = endpoints ?? [endpointOf(parseImageName(name)!)];
  return all.map((endpoint) => new Repository(endpoint, insecure));
}

/** The first that works. If none does, the error is that of the last one that answered. */
export async function firstOf<Place, Result>(
  places: readonly Place[],
  work: (place: Place) => Promise<Result>,
): Promise<Result> {
  const errors: FetchError[] = [];
  for (const place of places) {
    try {
      return await work(place);
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      errors.push(error);
    }
  }
  throw errors.findLast(({ kind }) => kind !== 'unreachable') ?? errors[0];
}

const AT_ONCE = 4;

/** Goes on past an item that fails, and gives the reason for each that did, in the list's order. */
export async function forEachItem<Item>(
  items: readonly Item[],
  work: (item: Item) => Promise<void>,
): Promise<Map<Item, string>> {
  const reasons = new Map<Item, string>();
  const waiting = [...items];
  const worker = async (): Promise<void> => {
    for (let item; (item = waiting.shift());) {
      try {
        await work(item);
      } catch (error) {
        if (!(error instanceof FetchError)) throw error;
        reasons.set(item, error.message);
      }
    }
  };
  try {
    await Promise.all(Array.from({ length: AT_ONCE }, worker));
  } finally {
    waiting.length = 0;
    await closeConnections();
  }
  return new Map(items.flatMap((item) => (reasons.has(item) ? [[item, reasons.get(item)!]] : [])));
}
