import { InputError, type Behaviour, type Release } from '../../model';
import { RELEASES } from './catalogue';

export { RELEASES };

/** The first later release that no longer has a fault. */
export function nextReleaseWithout(release: Release, fault: keyof Behaviour): Release | undefined {
  const later = RELEASES.slice(RELEASES.findIndex(({ tag }) => tag === release.tag) + 1);
  return later.find(({ behaviour }) => !behaviour[fault]);
}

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
