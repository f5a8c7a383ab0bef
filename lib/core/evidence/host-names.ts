import { isIpAddress } from '../inventory';

const plain = (name: string): string => name.toLowerCase().replace(/\.$/, '');
const firstLabel = (name: string): string => name.split('.')[0]!;
const isQualified = (name: string): boolean => name.includes('.');

/** Where both sides give a domain they must agree: cp1.staging is not cp1.prod. */
function differsOnlyByDomain(name: string, known: readonly string[]): boolean {
  const alike = known.filter((one) => firstLabel(one) === firstLabel(name));
  return alike.length > 0 && !(isQualified(name) && alike.some(isQualified));
}

/** The one candidate that goes by this host name, short or fully qualified, in any case. */
export function findByName<Candidate>(
  name: string,
  candidates: readonly Candidate[],
  namesOf: (candidate: Candidate) => readonly string[],
): Candidate | undefined {
  if (isIpAddress(name)) return undefined;
  const sought = plain(name);
  const known = (one: Candidate): string[] => namesOf(one).map(plain);
  const exact = candidates.filter((one) => known(one).includes(sought));
  const found =
    exact.length > 0 ? exact : candidates.filter((one) => differsOnlyByDomain(sought, known(one)));
  return found.length === 1 ? found[0] : undefined;
}
