import { BALANCER_NAME, runView } from '../inventory';
import type { Run, RunView, Trace } from '../model';

/** These steer a run and say nothing about the cluster, so they need no second look at every host. */
const STEERING = new Set([
  ...['node', 'skip_confirmation', 'reset_nodes', 'allow_ungraceful_removal', 'reset_confirmation'],
  ...['ignore_assert_errors', 'etcd_retries', 'etcd_peer_url', BALANCER_NAME],
  ...['serial', 'upgrade_node_always_cordon'],
]);

export function viewOfRun({ cluster, invocation }: Run): RunView {
  const onlySteers = [...invocation.vars.keys()].every((name) => STEERING.has(name));
  return onlySteers ? runView(cluster.inventory, cluster.release) : cluster.view;
}

/** The final inventory first, then each other one that a playbook runs against. */
export function judgedViews(trace: Trace): RunView[] {
  return [...new Set([trace.end.cluster.view, ...trace.runs.map(viewOfRun)])];
}

/** The steps do something, and none of it is or may be a run of Kubespray or a join. */
export function installsNothing({ steps, runs, events }: Trace): boolean {
  const mayWrapPlaybook = steps.some(
    ({ hosts, commands }) => !hosts && commands.some(({ type }) => type === 'unknown'),
  );
  const hasCommands = steps.some(({ commands }) => commands.length > 0);
  const joins = events.some(({ type }) => type === 'joined');
  return hasCommands && runs.length === 0 && !mayWrapPlaybook && !joins;
}
