// How to tell which Kubespray a collection is, for a plan's pre-check and for the runners' gates.
import { RELEASES } from '../releases';
import { COLLECTION } from './launch';

export const LIST_COLLECTION = ['ansible-galaxy', 'collection', 'list', COLLECTION];

/** Every installed copy is listed, not only the one in use, so no other version may be there. */
export function collectionVersions(
  tag: string,
  treatedAs = tag,
): { includes: string[]; excludes: string[] } {
  // A fork's collection keeps the version that it came from.
  const version = (/^v\d+\.\d+\.\d+$/.test(tag) ? tag : treatedAs).slice(1);
  const known = RELEASES.map((release) => release.tag.slice(1));
  return { includes: [version], excludes: known.filter((other) => other !== version) };
}
