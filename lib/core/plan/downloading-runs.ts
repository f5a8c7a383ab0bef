// The hosts on which a plan downloads, each with the variables of its run.
import {
  booleanVar,
  findRelease,
  matchHosts,
  runView,
  setOf,
  TagFilter,
  type DownloadingRun,
} from '../inventory';
import {
  runsPlaybook,
  type Inventory,
  type Invocation,
  type PlanResult,
  type Release,
  type Step,
} from '../model';
import { CommandReader, flattened, runFormOf } from '../simulate';

function invocationsIn(step: Step, reader: CommandReader): Invocation[] {
  if (!('command' in step)) return [];
  const actions = reader.read(step.command).flatMap(flattened);
  return actions.flatMap((action) => (action.type === 'playbook' ? [action.invocation] : []));
}

function playbookRun(
  step: Step,
  invocation: Invocation,
  inventory: Inventory,
  release: Release,
): DownloadingRun {
  const view = runView(inventory, release, invocation.vars);
  const limit = setOf(matchHosts(invocation.limit ?? 'all', view.groups).hosts);
  const within = (pattern: string): string[] =>
    matchHosts(pattern, view.groups).hosts.filter((host) => limit.has(host));
  if (!runsPlaybook(step, 'scale')) return { view, hosts: within('k8s_cluster:etcd') };

  // The first control plane takes part only to download for the others, in a play of its own.
  const workers = within('kube_node');
  const [first] = within('kube_control_plane[0]');
  const downloadsForAll =
    first !== undefined &&
    booleanVar(view, first, 'download_run_once') &&
    !booleanVar(view, first, 'download_localhost');
  return {
    view,
    hosts: downloadsForAll ? [...new Set([first, ...workers])] : workers,
    hasControlPlane: within('kube_node:&kube_control_plane').length > 0,
  };
}

/** `start` is the inventory before the plan's first step. */
export function downloadingRuns(
  start: Inventory,
  { plan, inventories }: PlanResult,
): DownloadingRun[] {
  const release = findRelease(plan.kubespray.tag, plan.kubespray.treatedAs);
  const reader = new CommandReader(runFormOf(start, plan.inventory.path));
  const runs: DownloadingRun[] = [];
  let inventory = start;
  for (const step of plan.steps) {
    inventory = inventories.get(step.id) ?? inventory;
    if (runsPlaybook(step, 'cluster', 'scale', 'upgrade', 'recover')) {
      const downloading = invocationsIn(step, reader).filter((one) =>
        new TagFilter(one).runs('download'),
      );
      runs.push(...downloading.map((one) => playbookRun(step, one, inventory, release)));
    } else if (step.joins) {
      const hosts = [...new Set(Object.values(step.joins).flat())];
      runs.push({ view: runView(inventory, release), hosts });
    }
  }
  return runs;
}
