import { canRestoreWithPlaybook, intendedFile, PLAYBOOK_FILE } from '../../inventory';
import { listed, ROLE_LABEL, type Run, type Trace, type TraceEventOf } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { atStep, eventsOf, grouped, hostsIn } from './trace-queries';

type NotJoined = TraceEventOf<'not-joined'>;

interface Explanation extends Pick<Report, 'fix' | 'remedy'> {
  reason: string;
}

function missingFile({ step, path }: TraceEventOf<'no-such-playbook'>, tag: string): Report {
  const says =
    path === '' ? 'names no playbook.' : `runs ${path}, which Kubespray ${tag} does not have.`;
  const playbook = intendedFile(path);
  const fix = `Run ${playbook ?? 'one of Kubespray’s playbooks'}, from the root of the checkout.`;
  return atStep(step, says, { severity: 'block', fix, remedy: { type: 'run-playbook', playbook } });
}

function explain({ because, role, playbook, host }: NotJoined): Explanation {
  if (because === 'already-node') {
    return {
      reason: 'it passes over a host that has a kubelet, and may still end green',
      fix: `Remove ${host} with remove-node.yml, reboot or reimage it, and then join it in its new role.`,
    };
  }
  if (because === 'no-certificate-key') {
    return {
      reason:
        'this release has the control plane that comes first by name upload the certificates, and their key does not reach the newcomer',
      fix: 'Add -e first_kube_control_plane=HOST with the inventory’s first control plane, and keep that host in the limit.',
    };
  }
  if (because === 'unprepared') {
    return {
      reason: 'its tags start the join, and leave out what the host needs first',
      fix: 'Join the host with no --tags. For etcd alone, an earlier run with --tags=preinstall is enough.',
    };
  }
  if (because === 'events-start') {
    return {
      reason: 'this release starts etcd-events before it adds the member, and fails there',
      fix: 'Add the member to the events cluster first, with etcdctl member add on port 2383, one host at a time. An events cluster of one member cannot grow on this release.',
    };
  }
  if (because === 'tags') {
    return {
      reason: 'its tags leave out part of the join',
      fix: 'Run it with no --tags or --skip-tags, or run the parts that it leaves out first.',
    };
  }
  if (because === 'kubeadm-etcd') {
    return {
      reason: 'with kubeadm-managed etcd only control planes become members',
      fix: 'Make the host a control plane too, or leave it out of the etcd group.',
    };
  }
  if (because === 'playbook') {
    const right = role === 'worker' ? 'scale.yml' : 'cluster.yml';
    return {
      reason: `${PLAYBOOK_FILE[playbook]} never joins a host in that role`,
      fix: `Join it with ${right}${role === 'worker' ? '' : ', and no --limit'}.`,
      remedy: { type: 'run-playbook', playbook: right, unlimited: role !== 'worker' },
    };
  }
  const reasons = {
    etcd: 'the join needs every existing member in the same run',
    'control-plane':
      'with no existing control plane in the run it would get a new secrets encryption key',
    worker: 'it needs etcd certificates that only a play on a control plane uploads',
    'calico-rr': 'the join needs a control plane in the same run',
  };
  const reason = reasons[role];
  if (role === 'worker') return { reason, fix: 'Add the first control plane to the limit.' };
  const remedy = { type: 'run-playbook', unlimited: true } as const;
  return { reason, fix: 'Run it with no --limit.', remedy };
}

function failedJoins(trace: Trace): Report[] {
  const joined = new Set(eventsOf(trace, 'joined').map(({ host, role }) => `${role} ${host}`));
  // A tagged run before the real one, to download in advance for instance, does no harm.
  const failed = eventsOf(trace, 'not-joined').filter(
    ({ because, host, role }) => because !== 'tags' || !joined.has(`${role} ${host}`),
  );
  return grouped(failed, ({ step, because }) => `${step.id} ${because}`).map((group) => {
    const [first] = group;
    const hosts = hostsIn(group);
    const roles = listed([...new Set(group.map(({ role }) => ROLE_LABEL[role]))]);
    const { reason, ...advice } = explain(first);
    const says = `runs ${PLAYBOOK_FILE[first.playbook]}, which cannot join ${listed(hosts)} as ${roles}: ${reason}.`;
    return atStep(first.step, says, { severity: 'block', ...advice, hosts });
  });
}

function noDownload(
  { step, hosts, isAnyNew }: TraceEventOf<'no-etcd-download'>,
  { cluster }: PlanContext,
): Report {
  const says = `runs the etcd role by itself. On ${cluster.release.tag} that installs etcd from a download which no step has made on ${listed(hosts)}, so it fails${isAnyNew ? '' : ' wherever a reboot has emptied that folder'}.`;
  const fix = 'Run cluster.yml --limit=etcd --tags=etcdctl first.';
  return atStep(step, says, { severity: isAnyNew ? 'block' : 'acknowledge', fix, hosts });
}

function unfitRecovery({ step, cluster }: Run, trace: Trace): Report[] {
  const block = (says: string, fix: string): Report[] => [
    atStep(step, `runs recover-control-plane.yml, ${says}.`, { severity: 'block', fix }),
  ];
  const absent = ['broken_etcd', 'broken_kube_control_plane'].filter(
    (group) => !cluster.inventory.groups.has(group),
  );
  if (cluster.settings.etcdDeployment === 'kubeadm') {
    return block(
      'which does not recover kubeadm-managed etcd',
      'Remove the dead host, then join a new one.',
    );
  }
  if (trace.moments[0]!.quorum === 'lost' && !canRestoreWithPlaybook(cluster)) {
    return block(
      'which deletes the data directory and then calls a restore command that etcd 3.6 removed',
      'Restore by hand with etcdutl.',
    );
  }
  if (absent.length === 0) return [];
  return block(
    `which fails without the group ${listed(absent)}`,
    'Write both groups, even if empty.',
  );
}

export const wrongPlaybook: PlanRule = {
  id: 'wrong-playbook',
  title: 'Each playbook exists and can do what its step needs',
  severity: 'block',
  firesWhen:
    'A playbook cannot do what the step needs, such as `scale.yml` for a control plane, or does not exist in that release.',
  why: '`scale.yml` joins only workers: it fails on a new control plane, and passes over an etcd host. There is no `facts.yml` at the root of any release.',
  fix: 'Use `cluster.yml` for control planes, etcd members and route reflectors, and `playbooks/facts.yml` for facts.',
  upstream: ['playbooks/scale.yml', 'playbooks/recover_control_plane.yml'],
  checkPlan(context) {
    const { trace, cluster } = context;
    const missing = eventsOf(trace, 'no-such-playbook');
    if (trace.runs.length + missing.length === 0) return 'not-applicable';
    return [
      ...missing.map((event) => missingFile(event, cluster.release.tag)),
      ...failedJoins(trace),
      ...eventsOf(trace, 'no-etcd-download')
        .slice(0, 1)
        .map((event) => noDownload(event, context)),
      ...trace.runs
        .filter(({ playbook }) => playbook === 'recover')
        .flatMap((run) => unfitRecovery(run, trace)),
    ];
  },
};
