// A finding's id follows its wording, which moves with pod names, counts and times. To tell whether
// a finding is new, it is taken apart into faults: what is wrong, and with what.
import type { Finding, NodeForecast, Plan, Severity } from '../../model';

export type Judged = Pick<Plan, 'findings' | 'drainForecast'>;

// Kubernetes makes up the ends of pod names from an alphabet without vowels.
const GENERATED_SUFFIX = /(-[bcdfghj-np-tv-z2-9]{6,10}|-\d{8,})?-[bcdfghj-np-tv-z2-9]{5}$/;
const workloadOf = (pod: string): string => pod.replace(GENERATED_SUFFIX, '');

/** The forecast names in full what these rules' findings are about. */
const FORECAST_FAULTS: Record<string, (node: NodeForecast) => string[]> = {
  'drain-blocked': ({ stalls, stuck = [] }) => [...stalls.map(({ budget }) => budget), ...stuck],
  capacity: ({ unplaced }) => unplaced.map(({ pod }) => workloadOf(pod)),
  'local-data': ({ losses }) =>
    losses
      .filter(({ type }) => type !== 'empty-dir')
      .map(({ type, name }) => `${type} ${type === 'host-path' ? workloadOf(name) : name}`),
};

/** Empty where the finding has no parts, so that any change to it makes it new. */
function faultsOf(finding: Finding, { drainForecast }: Judged): string[] {
  const { rule, step, faults, hosts = [] } = finding;
  if (faults) return faults;
  // Whatever is still unseen about a host was unseen before.
  if (rule === 'evidence-missing') return ['unseen', ...hosts.map((host) => `unseen ${host}`)];
  // What a command does is unknown whatever the evidence.
  if (rule === 'unknown-command' && step) return [step];
  if (step) return [];
  const named = new Set(hosts);
  return (drainForecast?.nodes ?? [])
    .filter(({ host }) => named.has(host))
    .flatMap((node) => FORECAST_FAULTS[rule]?.(node).map((what) => `${node.host} ${what}`) ?? []);
}

const keysOf = (finding: Finding, judged: Judged): string[] =>
  faultsOf(finding, judged).map((fault) => `${finding.rule} ${fault}`);

function knownAt(severities: readonly Severity[], judged: Judged): Set<string> {
  const findings = judged.findings.filter(({ severity }) => severities.includes(severity));
  return new Set(findings.flatMap((finding) => keysOf(finding, judged)));
}

/** The findings of `now` that need a decision which `before` did not ask for. Age is not one. */
export function newFindings(before: Judged, now: Judged): Finding[] {
  const known = {
    block: knownAt(['block'], before),
    acknowledge: knownAt(['block', 'acknowledge'], before),
  };
  return now.findings.filter((finding) => {
    const { id, severity, rule } = finding;
    if (severity === 'note' || rule === 'evidence-stale') return false;
    const keys = keysOf(finding, now);
    const same = before.findings.find((old) => old.id === id);
    // A plan stored before rules named their faults has only the id to go by.
    if (keys.length === 0 || (same && keysOf(same, before).length === 0)) return !same;
    return keys.some((key) => !known[severity].has(key));
  });
}
