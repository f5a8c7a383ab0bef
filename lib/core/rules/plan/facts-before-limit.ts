import { declaredAddresses, hasHosts } from '../../inventory';
import { counted, listed, type Run } from '../../model';
import type { PlanRule, Report } from '../rule';
import { atStep, fileOf } from './trace-queries';

function fixFor({ cluster, step }: Run): Pick<Report, 'fix' | 'remedy'> {
  const { buildsClusterGroup, factsPlaybookValidates } = cluster.release.behaviour;
  const needsGroups =
    buildsClusterGroup && !factsPlaybookValidates && !hasHosts(cluster.inventory, 'k8s_cluster');
  const playbooks = [...(needsGroups ? ['playbooks/boilerplate.yml'] : []), 'playbooks/facts.yml'];
  const reason = needsGroups
    ? ` On ${cluster.release.tag} facts.yml alone reaches no worker, because this inventory does not write k8s_cluster.`
    : '';
  return {
    fix: `Run ${listed(playbooks)}${needsGroups ? ' in one command' : ''}, with no --limit, before step ${step.number} and after the last host is added.${reason}`,
    remedy: { type: 'gather-facts', playbooks },
  };
}

function judge(run: Run): Report[] {
  // A host that is down cannot be asked; `kubespray-assert` says what follows from that.
  const missing = run.withoutFacts.filter((host) => !run.down.has(host));
  if (missing.length === 0) return [];
  const buildsConfiguration = run.playbook !== 'remove-node' && run.playbook !== 'reset';
  const harm = buildsConfiguration
    ? 'The run would stop, or build its configuration from missing or old addresses.'
    : 'The run may stop on their missing facts.';
  return [
    atStep(
      run.step,
      `runs ${fileOf(run)} with --limit, but no earlier step gathers facts for ${counted(missing.length, 'host')} outside the limit (${listed(missing)}). ${harm}`,
      { severity: buildsConfiguration ? 'block' : 'acknowledge', ...fixFor(run), hosts: missing },
    ),
  ];
}

/** On such a release no facts run helps: a limited run knows only the addresses in the inventory. */
function hiddenAddresses(run: Run): Report[] {
  const { release, roles, view, settings } = run.cluster;
  const writesProxies = run.playbook === 'scale' && settings.localProxy !== undefined;
  if (!release.behaviour.limitHidesAddresses || !writesProxies) return [];
  const hosts = roles['control-plane'].slice(1).filter((host) => {
    const { ip, accessIp } = declaredAddresses(view, host);
    return (ip ?? accessIp) === undefined;
  });
  if (hosts.length === 0) return [];
  const says = `runs scale.yml with --limit. On ${release.tag} such a run ignores the cached addresses of ${listed(hosts)}, so it cannot write the worker’s API proxy.`;
  return [atStep(run.step, says, { severity: 'block', fix: `Set ip on ${listed(hosts)}.`, hosts })];
}

export const factsBeforeLimit: PlanRule = {
  id: 'facts-before-limit',
  title: 'Facts are gathered before a limited run',
  severity: 'block',
  firesWhen:
    'A `--limit` run has no earlier run that gathered facts for the hosts outside its limit.',
  why: 'Proxy lists, certificates and etcd settings are built from every host’s facts. Outside the limit those come only from the controller’s cache, which lasts a day and is shared by clusters with the same host names.',
  fix: 'Run `playbooks/facts.yml` with no limit first.',
  upstream: ['roles/kubernetes/preinstall/tasks/0040-verify-settings.yml', 'ansible.cfg'],
  checkPlan({ trace }) {
    const limited = trace.runs.filter(
      ({ invocation, playbook }) =>
        invocation.limit !== undefined && playbook !== 'facts' && playbook !== 'boilerplate',
    );
    if (limited.length === 0) return 'not-applicable';
    // One facts run fixes every later limited run, so the first is the one to point at.
    return [judge, hiddenAddresses].flatMap((check) => limited.flatMap(check).slice(0, 1));
  },
};
