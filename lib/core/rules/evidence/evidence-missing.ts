import {
  etcdClustersOf,
  etcdName,
  hasLostQuorum,
  memberLabel,
  votersThatAre,
  type LiveEtcd,
} from '../../evidence';
import { agree, EVIDENCE_KINDS, listed, type DrainForecast, type EvidenceKind } from '../../model';
import type { PlanRule, Report } from '../rule';
import { restoresEtcd, touchesEtcd } from './needs';

function howToGive(kinds: readonly EvidenceKind[]): string {
  const commands = kinds.map((kind) => `\`${EVIDENCE_KINDS[kind].command}\``);
  return `Give the output of the script from \`quorate collect\`, or of ${listed(commands)}.`;
}

function unseenEtcd(etcd: LiveEtcd, down: ReadonlySet<string>): Report[] {
  const hosts = votersThatAre(etcd, 'unknown')
    .map(memberLabel)
    .filter((host) => !down.has(host));
  const gaps: [EvidenceKind, string][] = [];
  if (hosts.length > 0)
    gaps.push(['etcd-health', `${listed(hosts)} ${agree(hosts, 'is', 'are')} healthy`]);
  if (etcd.listedAt === undefined) gaps.push(['etcd-members', 'there is no other member']);
  // The plan's own pre-check looks for alarms, and one that is missed stops nothing but the change.
  const severity = gaps.length > 0 ? 'acknowledge' : 'note';
  if (gaps.length === 0 && etcd.alarmsAt === undefined)
    gaps.push(['etcd-alarms', 'no alarm is raised']);
  if (gaps.length === 0) return [];
  return [
    {
      severity,
      message: `The change restarts or alters ${etcdName(etcd)}, and assumes without having seen it that ${gaps.map(([, text]) => text).join(' and that ')}.`,
      fix: `${howToGive(gaps.map(([kind]) => kind))} Otherwise run the pre-checks before the first changing step, and stop if one fails.`,
      hosts,
    },
  ];
}

function unseenWorkloads({ nodes, unseen }: DrainForecast): Report[] {
  if (unseen.length === 0) return [];
  const hosts = nodes.map(({ host }) => host);
  const kinds = unseen as EvidenceKind[];
  const verb = nodes.some(({ returns }) => returns)
    ? agree(hosts, 'is drained', 'are drained')
    : agree(hosts, 'leaves', 'leave');
  return [
    {
      severity: 'acknowledge',
      message: `${listed(hosts)} ${verb}, and the ${listed(kinds.map((kind) => EVIDENCE_KINDS[kind].label))} have not been seen in full. A stalled drain, lost data or a lack of room cannot be ruled out.`,
      fix: `${howToGive(kinds)} Paste each command with its output, so that a short list is known to be whole.`,
      hosts,
    },
  ];
}

export const evidenceMissing: PlanRule = {
  id: 'evidence-missing',
  title: 'What safety rests on has been seen',
  severity: 'acknowledge',
  firesWhen:
    'A step restarts or alters etcd while its members or their health have not been seen, or a Node is drained while its pods, budgets or volumes have not.',
  why: 'The inventory is not the cluster. A member that has died unnoticed turns a safe restart or removal into an outage, and a wiped node takes its local data with it.',
  fix: 'Run the script from `quorate collect` and give its output as evidence.',
  checkPlan({ trace, live, down, forecast }) {
    // Without quorum, the lack of it is all that can be seen.
    if (restoresEtcd(trace) && hasLostQuorum(live.etcd)) return [];
    const etcd = touchesEtcd(trace) ? etcdClustersOf(live) : [];
    if (etcd.length === 0 && !forecast) return 'not-applicable';
    return [
      ...etcd.flatMap((one) => unseenEtcd(one, down)),
      ...(forecast ? unseenWorkloads(forecast) : []),
    ];
  },
};
