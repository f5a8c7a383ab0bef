import { differingSettings, unsupportedSettings } from '../../inventory';
import { agree, hasNoSsh, listed, type TraceEventOf } from '../../model';
import { atStep, eventsOf, grouped, hostsIn } from '../plan/trace-queries';
import type { PlanContext, PlanRule, Report } from '../rule';

const OVER_SSH = 'Allow SSH from the controller for this change, and plan it with another via.';

function coreMoves({ intent }: PlanContext): Report[] {
  const moves = [...intent.arrivals, ...intent.departures];
  const core = moves.filter(({ roles }) => roles.some((role) => role !== 'worker'));
  const remade = [...intent.repairs, ...(intent.recovery ? [intent.recovery.from] : [])];
  const hosts = [...new Set([...hostsIn(core), ...remade])];
  if (hosts.length === 0) return [];
  const message = `${listed(hosts)} ${agree(hosts, 'is', 'are')} more than a worker, and only workers join or leave from a console.`;
  return [{ severity: 'block', message, fix: OVER_SSH, hosts }];
}

function connections({ trace }: PlanContext): Report[] {
  const steps = [...trace.runs, ...eventsOf(trace, 'connects')].map(({ step }) => step);
  const [first, ...others] = [...new Map(steps.map((step) => [step.number, step])).values()].sort(
    (a, b) => a.number - b.number,
  );
  if (!first) return [];
  const more = others.length > 0 ? ` So do ${others.length} more.` : '';
  const says = `reaches a host over SSH, and the profile says that there is none.${more}`;
  return [atStep(first, says, { severity: 'block', fix: OVER_SSH })];
}

type Call = TraceEventOf<'node-script'>;
type Obstacle = Pick<Report, 'fix'> & { says: string };

function obstacleTo({ cluster, verb, host, like }: Call): Obstacle | undefined {
  if (verb === 'copy') return undefined;
  const unsupported = unsupportedSettings(cluster, host, verb);
  if (unsupported.length > 0)
    return { says: `node.sh does not follow ${unsupported.join('; ')}`, fix: OVER_SSH };
  if (verb === 'leave') return undefined;
  if (like === undefined) {
    const fix = `Keep a worker that is up until the new one has joined. Otherwise: ${OVER_SSH}`;
    return { says: 'no step before it copies a worker that is in the cluster', fix };
  }
  const differing = differingSettings(cluster, host, like);
  if (differing.length === 0) return undefined;
  return {
    says: `the files of ${like} would be wrong for ${differing.join(', ')}`,
    fix: `Give it the values that some worker has. Otherwise: ${OVER_SSH}`,
  };
}

function settings({ trace }: PlanContext): Report[] {
  const stopped = eventsOf(trace, 'node-script').flatMap((call) => {
    const obstacle = obstacleTo(call);
    return obstacle ? [{ ...call, ...obstacle }] : [];
  });
  return grouped(stopped, ({ verb, says }) => `${verb} ${says}`).map((alike) => {
    const [{ step, verb, says, fix }] = alike;
    const hosts = hostsIn(alike);
    const message = `${listed(hosts)} cannot ${verb} from a console: ${says}.`;
    return { severity: 'block', step: step.id, message, fix, hosts };
  });
}

export const needsSsh: PlanRule = {
  id: 'needs-ssh',
  title: 'A plan for consoles needs no SSH',
  severity: 'block',
  firesWhen:
    'Under `via: console`, a step uses Ansible or `ssh`, a control plane or etcd member moves, or a setting would make a worker differ from Kubespray’s.',
  why: 'A worker from the console is a copy of another, with containerd. All else takes a playbook.',
  fix: 'Allow SSH for this change.',
  checkPlan(context) {
    if (!hasNoSsh(context.cluster.inventory)) {
      const hasCalls = eventsOf(context.trace, 'node-script').length > 0;
      return hasCalls ? settings(context) : 'not-applicable';
    }
    const core = coreMoves(context);
    return [...(core.length > 0 ? core : connections(context)), ...settings(context)];
  },
};
