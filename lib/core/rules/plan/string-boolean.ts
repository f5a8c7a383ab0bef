import type { Run } from '../../model';
import type { PlanRule, Report } from '../rule';
import { atStep, grouped } from './trace-queries';

/** Kubespray tests these without `| bool`, so any text that is not empty counts as true. */
const UNCAST = new Set([
  ...['ignore_assert_errors', 'allow_ungraceful_removal', 'skip_downloads', 'download_localhost'],
  ...['upgrade_cluster_setup', 'etcd_events_cluster_enabled', 'force_etcd_cert_refresh'],
]);
/** Kubespray asserts that these are real booleans. */
const TYPE_CHECKED = new Set([
  ...['download_run_once', 'download_always_pull', 'helm_enabled', 'openstack_lbaas_enabled'],
]);
/** These stand alone in a condition, which newer Ansible refuses for text. */
const BARE_CONDITIONS = new Set(['allow_ungraceful_removal', 'upgrade_cluster_setup']);

const MEANS_FALSE = /^(false|no|n|off|0|f)$/i;

function harmOf(run: Run, name: string, text: string): string | undefined {
  const { behaviour, tag } = run.cluster.release;
  if (TYPE_CHECKED.has(name)) return 'Kubespray’s validation refuses it';
  if (BARE_CONDITIONS.has(name) && behaviour.strictConditionals) {
    return `the Ansible that ${tag} needs fails on it, in the middle of the run`;
  }
  return UNCAST.has(name) && MEANS_FALSE.test(text) ? 'Kubespray reads it as true' : undefined;
}

function judge(run: Run): Report[] {
  return [...run.invocation.vars].flatMap(([name, value]) => {
    const harm = typeof value === 'string' ? harmOf(run, name, value) : undefined;
    if (harm === undefined) return [];
    const meant = !MEANS_FALSE.test(String(value));
    return atStep(
      run.step,
      `passes ${name} as the text "${String(value)}", not as a boolean, and ${harm}.`,
      {
        severity: 'block',
        fix: `Write it as JSON: -e '${JSON.stringify({ [name]: meant })}'.`,
        remedy: { type: 'pass-variables', vars: { [name]: meant } },
      },
    );
  });
}

export const stringBoolean: PlanRule = {
  id: 'string-boolean',
  title: 'Booleans on the command line are real booleans',
  severity: 'block',
  firesWhen: 'A boolean passed as `-e key=value` means something else, or fails, on that release.',
  why: '`-e key=value` always passes text. `allow_ungraceful_removal=false` is text that is not empty, so it counts as true.',
  fix: 'Pass variables as JSON.',
  upstream: ['roles/remove_node/pre_remove/tasks/main.yml'],
  checkPlan({ trace }) {
    const runs = trace.runs.filter(({ invocation }) => invocation.vars.size > 0);
    if (runs.length === 0) return 'not-applicable';
    return grouped(runs.flatMap(judge), ({ message }) => message).map(([first]) => first);
  },
};
