import { timeText } from '../../evidence';
import { EXPIRY_WARNING_DAYS, listed, type ExpiryFact, type TracedStep } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { touchesEtcd } from './needs';

const DAY_MS = 86_400_000;

const isAuthority = ({ name }: ExpiryFact): boolean => /(^|-)ca$/.test(name);
const isOfEtcd = ({ name }: ExpiryFact): boolean => name.startsWith('etcd');

const usesTheApi = ({ commands }: TracedStep): boolean =>
  commands.some(({ type }) =>
    ['playbook', 'drain', 'cordon', 'uncordon', 'delete-node', 'taint'].includes(type),
  );

/** kubeadm renews neither an authority nor the certificates of an etcd that it does not run. */
function isRenewable({ cluster }: PlanContext, one: ExpiryFact): boolean {
  return !isAuthority(one) && (!isOfEtcd(one) || cluster.settings.etcdDeployment === 'kubeadm');
}

/** The place of the step that renews it; -1 where none does. */
function renewalOf(context: PlanContext, one: ExpiryFact): number {
  if (!isRenewable(context, one)) return -1;
  // A machine may go by another name than its host.
  const isKnown = context.cluster.hosts.includes(one.host ?? '');
  return context.trace.steps.findIndex(
    ({ commands, hosts = [] }) =>
      commands.some(({ type }) => type === 'renew-certificates') &&
      (!isKnown || hosts.includes(one.host!)),
  );
}

function isNeeded(context: PlanContext, one: ExpiryFact): boolean {
  const { trace } = context;
  const renewal = renewalOf(context, one);
  if (renewal >= 0) return trace.steps.slice(0, renewal).some(usesTheApi);
  if (trace.steps.length === 0 || trace.steps.some(usesTheApi)) return true;
  if (isOfEtcd(one)) return touchesEtcd(trace);
  return (
    isAuthority(one) &&
    trace.steps.some(({ commands }) => commands.some(({ type }) => type === 'renew-certificates'))
  );
}

function report(
  context: PlanContext,
  severity: Report['severity'],
  due: ExpiryFact[],
  now: number,
): Report[] {
  const [first] = due;
  if (!first) return [];
  const names = due.map(({ name, host }) => (host ? `${name} on ${host}` : name));
  const verb = Date.parse(first.expires) <= now ? 'expired' : 'expires';
  const others = [...new Set(names)].filter((name) => name !== names[0]);
  return [
    {
      severity,
      message: `The certificate ${names[0]} ${verb} at ${timeText(first.expires)}.${others.length > 0 ? ` Also due: ${listed(others)}.` : ''}`,
      fix: due.every((one) => isRenewable(context, one))
        ? certificateExpiry.fix
        : 'kubeadm renews neither an authority nor the certificates of an etcd that it does not run. Replace those by hand, and collect the evidence again.',
    },
  ];
}

export const certificateExpiry: PlanRule = {
  id: 'certificate-expiry',
  title: 'The certificates outlast the change',
  severity: 'block',
  firesWhen: `A certificate that the steps need has expired, or will before the window ends. One that expires within ${EXPIRY_WARNING_DAYS} days is a note.`,
  why: 'With an expired certificate the API refuses kubectl and Kubespray, wherever the change then stands.',
  fix: 'Renew the certificates first, as a change of its own. If that is done, collect the evidence again.',
  checkPlan(context) {
    const { live, down, trace, windowEnd } = context;
    if (!live.expiries) return 'not-applicable';
    const now = Date.parse(live.now ?? live.expiries.at);
    const end = Math.max(now, windowEnd ? Date.parse(windowEnd) : now);
    // A host that is dead or leaves serves nobody, and replacing it may be the cure.
    const gone = new Set([...down, ...trace.end.exits.map(({ host }) => host)]);
    const due = live.expiries.items.filter(
      ({ host, expires }) =>
        !gone.has(host ?? '') && Date.parse(expires) <= end + EXPIRY_WARNING_DAYS * DAY_MS,
    );
    const blocking = due.filter((one) => Date.parse(one.expires) <= end && isNeeded(context, one));
    const noted = due.filter((one) => !blocking.includes(one) && renewalOf(context, one) < 0);
    return [...report(context, 'block', blocking, now), ...report(context, 'note', noted, now)];
  },
};
