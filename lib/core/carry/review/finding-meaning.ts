// A finding's id follows its wording, which moves with pod names, counts and times. To tell whether
// a finding is new, it is taken apart into claims: what is wrong, and with what.
import type { Finding, NodeForecast, Plan, Severity } from '../../model';

export type Judged = Pick<Plan, 'findings' | 'drainForecast'>;

// Kubernetes makes up the ends of pod names from an alphabet without vowels.
const GENERATED_SUFFIX = /(-[bcdfghj-np-tv-z2-9]{6,10}|-\d{8,})?-[bcdfghj-np-tv-z2-9]{5}$/;
const workloadOf = (pod: string): string => pod.replace(GENERATED_SUFFIX, '');

/** The forecast names in full what these rules' messages cut short. */
const FORECAST_CLAIMS: Record<string, (node: NodeForecast) => string[]> = {
  'drain-blocked': ({ stalls, stuck = [] }) => [...stalls.map(({ budget }) => budget), ...stuck],
  capacity: ({ unplaced }) => unplaced.map(({ pod }) => workloadOf(pod)),
  'local-data': ({ losses }) =>
    losses
      .filter(({ type }) => type !== 'empty-dir')
      .map(({ type, name }) => `${type} ${type === 'host-path' ? workloadOf(name) : name}`),
};

const GRAMMAR = new Set(
  'a an and are do does has have is it its more their them they was were'.split(' '),
);
const TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(Z| UTC)?/g;

/** The message without its hosts, counts and times, and the same for one host as for several. */
function gist({ message, hosts = [] }: Finding): string {
  const named = new Set(hosts);
  return message
    .replace(TIME, '')
    .replace(/ The same goes for .*/, '')
    .split(/[\s,;()]+|[.:](?:\s|$)/)
    .filter((word) => !named.has(word) && !GRAMMAR.has(word) && !/^\d*$/.test(word))
    .map((word) => word.replace(/s$/, ''))
    .join(' ');
}

function claimsOf(finding: Finding, { drainForecast }: Judged): string[] {
  const { rule, step = '', hosts = [] } = finding;
  const fromForecast = drainForecast?.nodes
    .filter(({ host }) => hosts.includes(host))
    .flatMap((node) => FORECAST_CLAIMS[rule]?.(node).map((what) => `${node.host} ${what}`) ?? []);
  if (fromForecast?.length) return fromForecast.map((claim) => `${rule} ${claim}`);

  // Whatever is still unseen about a host was unseen before, however the rest is now worded.
  const what = `${rule} ${step} ${rule === 'evidence-missing' ? '' : gist(finding)}`;
  return [what, ...hosts.map((host) => `${what} @${host}`)];
}

function claimsAt(severities: readonly Severity[], judged: Judged): Set<string> {
  const findings = judged.findings.filter(({ severity }) => severities.includes(severity));
  return new Set(findings.flatMap((finding) => claimsOf(finding, judged)));
}

/** The findings of `now` that need a decision which `before` did not ask for. Age is not one. */
export function newFindings(before: Judged, now: Judged): Finding[] {
  const known = {
    block: claimsAt(['block'], before),
    acknowledge: claimsAt(['block', 'acknowledge'], before),
  };
  return now.findings.filter((finding) => {
    const { severity, rule } = finding;
    if (severity === 'note' || rule === 'evidence-stale') return false;
    return claimsOf(finding, now).some((claim) => !known[severity].has(claim));
  });
}
