import { COLLECTION, keepsFacts } from '../../inventory';
import type { Run } from '../../model';
import { installingRuns } from '../evidence/needs';
import { atStep, fileOf } from '../plan/trace-queries';
import type { PlanRule } from '../rule';

function losesFacts({ invocation, cluster }: Run): boolean {
  const { inventory } = cluster;
  const isCollection =
    inventory.profile?.via === 'collection' ||
    invocation.playbooks.some((path) => path.startsWith(`${COLLECTION}.`));
  return !invocation.bringsFactCache && !keepsFacts(inventory, isCollection);
}

export const factCache: PlanRule = {
  id: 'fact-cache',
  title: 'Facts last from one step to the next',
  severity: 'acknowledge',
  firesWhen:
    'A run with `--limit` needs cached facts, and neither `ansible.cfg` nor the commands keep them for a day.',
  why: 'Kubespray’s own `ansible.cfg` turns the cache on. A collection does not bring that file, and a repository’s own replaces it.',
  fix: 'Set `fact_caching = jsonfile` and `fact_caching_connection` in `ansible.cfg`.',
  upstream: ['ansible.cfg', 'docs/ansible/ansible_collection.md'],
  checkPlan({ trace }) {
    const limited = installingRuns(trace).filter((run) => !run.cluster.hosts.every(run.inLimit));
    const last = limited.at(-1);
    if (!last) return 'not-applicable';
    const gathering = trace.runs.filter(
      ({ playbook, step }) => playbook === 'facts' && step.number <= last.step.number,
    );
    const run = [...gathering, ...limited].find(losesFacts);
    if (!run) return [];
    const says = `runs ${fileOf(run)} with no lasting fact cache, as far as Quorate can see. A run with --limit would then know nothing of the other hosts.`;
    const fix =
      'Set fact_caching = jsonfile and fact_caching_connection in the repository’s ansible.cfg, with a timeout of a day or more.';
    return [atStep(run.step, says, { severity: 'acknowledge', fix })];
  },
};
