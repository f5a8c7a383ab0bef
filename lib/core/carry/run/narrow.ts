// The only edits that a run makes to an approved command: it leaves joining workers out.
import { foldHosts } from '../../inventory';
import { END_OF_OUTPUT, hostsOfActions, listed, type Step, type Verified } from '../../model';
import { commandLine } from '../../shell';
import { touchedHosts } from './steps';

type Playbook = Extract<Step, { kind: 'playbook' }>;
type Check = Extract<Step, { kind: 'check' }>;

const LIMIT = '--limit=';

/** The parts of the step's one `--limit=a,b`. Any other way of writing a limit is left alone. */
export function limitOf(step: Step): string[] | undefined {
  if (step.kind !== 'playbook') return undefined;
  const [limit, ...more] = step.argv.filter((word) => /^(-l|--lim)/.test(word));
  if (!limit?.startsWith(LIMIT) || more.length > 0) return undefined;
  return limit.slice(LIMIT.length).split(',');
}

export function playbookWithout(step: Playbook, hosts: readonly string[]): Playbook {
  const out = new Set(hosts);
  const kept = limitOf(step)?.filter((part) => !out.has(part));
  const argv = step.argv.map((word) =>
    kept && word.startsWith(LIMIT) ? LIMIT + kept.join(',') : word,
  );
  const touches = foldHosts(touchedHosts(step).filter((host) => !out.has(host)));
  const effects = step.effects && { ...step.effects, touches };
  return { ...step, argv, command: commandLine(argv), effects };
}

function nodeCheckWithout(step: Check, nodes: readonly string[]): Check | null {
  if (step.expectation.type !== 'nodes') return step;
  const out = new Set(nodes);
  const ready = step.expectation.ready.filter((name) => !out.has(name));
  if (ready.length === step.expectation.ready.length) return step;
  const isOut = ({ as }: Verified): boolean => as !== null && out.has(as);
  if (step.phase !== 'post-check') {
    if (ready.length === 0) return null;
    return {
      ...step,
      title: `Check that ${listed(ready)} ${ready.length === 1 ? 'is' : 'are'} Ready`,
      expected: `${listed(ready)}: status Ready. Allow five minutes.`,
      command: step.command.replace(/ node\/(\S+)/g, (word, name) => (out.has(name) ? '' : word)),
      expectation: { ...step.expectation, ready },
      verifies: step.verifies?.filter((fact) => !isOut(fact)),
    };
  }
  // The inventory will not list them, so the cluster must not either.
  const absent = [...step.expectation.absent, ...nodes];
  const mark = ` &&\n  echo '${END_OF_OUTPUT}'`;
  return {
    ...step,
    command: step.command.includes(END_OF_OUTPUT) ? step.command : step.command + mark,
    expected: `${ready.length} Ready; none is named ${listed(absent)}. The last line is "${END_OF_OUTPUT}".`,
    onFailure: `If a deferred host is listed, it joined in part: power it off, then remove its Node with kubectl delete node. Otherwise: ${step.onFailure}`,
    expectation: { ...step.expectation, ready, absent },
    verifies: step.verifies?.map((fact) => (isOut(fact) ? { ...fact, is: 'absent' } : fact)),
  };
}

function hostCheckWithout(step: Check, hosts: readonly string[]): Check | null {
  const [word, limit] = /--limit=([\w.,-]+)(?= )/.exec(step.command) ?? [];
  if (!word || !limit) return step;
  const kept = limit.split(',').filter((host) => !hosts.includes(host));
  if (kept.length === 0) return null;
  const title = step.title.replace(listed(limit.split(',')), () => listed(kept));
  return { ...step, title, command: step.command.replace(word, LIMIT + kept.join(',')) };
}

/** The step once these hosts are out of the inventory; null where that leaves it nothing to do. */
export function stepWithout(
  step: Step,
  { hosts, nodes }: { hosts: readonly string[]; nodes: readonly string[] },
  joining: ReadonlySet<string>,
): Step | null {
  if (step.kind === 'check') {
    const isOfNodes = step.expectation.type === 'nodes';
    return isOfNodes ? nodeCheckWithout(step, nodes) : hostCheckWithout(step, hosts);
  }
  if (step.kind !== 'playbook') return step;
  const targets = limitOf(step)?.filter((part) => joining.has(part)) ?? [];
  const isEmptied = targets.length > 0 && targets.every((host) => hosts.includes(host));
  return isEmptied ? null : playbookWithout(step, hosts);
}

/** A join must not read as if deferred hosts had joined, even where its playbook went well. */
export function titleWithout(step: Step, deferred: readonly string[]): string {
  const joined = hostsOfActions(step, 'join');
  const kept = joined.filter((host) => !deferred.includes(host));
  if (kept.length === joined.length) return step.title;
  return kept.length > 0
    ? `Join ${listed(kept)} with scale.yml`
    : `scale.yml for hosts that were then deferred: ${listed(joined)}`;
}

/** The step before it has begun, which will now never reach these hosts. */
export function actionsWithout(step: Step, hosts: readonly string[]): Step {
  const actions = step.actions?.map((action) =>
    'hosts' in action
      ? { ...action, hosts: action.hosts.filter((host) => !hosts.includes(host)) }
      : action,
  );
  return { ...step, actions };
}
