import { InputError } from '../model/problem';
import type { Release } from '../model/release';
import { RELEASES } from './catalogue';

export { RELEASES };

/** The release whose facts apply to `tag`. An unknown tag needs a known one to stand in for it. */
export function findRelease(tag: string, treatAs?: string): Release {
  const wanted = treatAs ?? tag;
  const release = RELEASES.find((candidate) => candidate.tag === wanted);
  if (release) return release;

  const known = RELEASES.map((candidate) => candidate.tag).join(', ');
  const hint = treatAs ? '' : ' For a fork or a newer tag, name the nearest one with --treat-as.';
  throw new InputError({
    cause: `Kubespray ${JSON.stringify(wanted)} is not a known tag. Known tags: ${known}.${hint}`,
  });
}
