import { stringVar, valueVar } from '../../inventory';
import { agree, listed, valueToJson, type NodeFact, type Run } from '../../model';
import { runningNodesReached, runsPart } from '../plan/run-parts';
import { atStep, fileOf } from '../plan/trace-queries';
import type { PlanContext, PlanRule, Report } from '../rule';
import { hostsThat, installingRuns } from './needs';

const GPU_RESOURCE = /^(nvidia\.com|habana\.ai|gpu\.intel\.com)\/|\/gpu$/;
/** Where an inventory can put a GPU runtime into config.toml itself. */
const RUNTIME_VARIABLES = ['containerd_additional_runtimes', 'containerd_extra_args'];
/** How a Node's status names each `container_manager`. */
const RUNTIME_NAMES: Record<string, string> = {
  containerd: 'containerd',
  crio: 'cri-o',
  docker: 'docker',
};

function hasGpu({ scheduling }: NodeFact): boolean {
  const resources = Object.entries(scheduling?.allocatable ?? {});
  return (
    scheduling?.labels['nvidia.com/gpu.present'] === 'true' ||
    resources.some(([name, amount]) => amount > 0 && GPU_RESOURCE.test(name))
  );
}

function losesGpuRuntime({ cluster: { view } }: Run, host: string): boolean {
  const isInInventory = RUNTIME_VARIABLES.some((name) =>
    /nvidia|habana|amd/i.test(JSON.stringify(valueToJson(valueVar(view, host, name) ?? null))),
  );
  return stringVar(view, host, 'container_manager') === 'containerd' && !isInInventory;
}

/** The run's nodes that were seen, and that are still the machines that were seen. */
function seenNodes({ trace, live }: PlanContext, run: Run): [string, NodeFact][] {
  const rebuilt = hostsThat(trace, 'joined', 'node');
  return runningNodesReached(trace, run).flatMap((host): [string, NodeFact][] => {
    const node = live.nodes.byHost.get(host);
    return node && !rebuilt.has(host) ? [[host, node]] : [];
  });
}

function gpuReports(context: PlanContext, run: Run): Report[] {
  const hosts = seenNodes(context, run)
    .filter(([host, node]) => hasGpu(node) && losesGpuRuntime(run, host))
    .map(([host]) => host);
  if (hosts.length === 0) return [];
  const opening = `runs ${fileOf(run)} on the GPU ${agree(hosts, 'node', 'nodes')} ${listed(hosts)}`;
  if (!runsPart(run, 'runtime')) {
    const says = `${opening}. Its tags leave containerd’s configuration alone.`;
    const fix = 'Keep the tags: without them the run would overwrite config.toml there.';
    return [atStep(run.step, says, { severity: 'note', fix, hosts })];
  }
  const says = `${opening}. It overwrites containerd’s config.toml and restarts containerd, so a GPU runtime that an operator or a toolkit added is lost.`;
  const fix =
    'Put the GPU runtime in containerd_additional_runtimes, or pass --skip-tags=container-engine where no host joins. Otherwise restart the GPU toolkit’s pods afterwards.';
  return [atStep(run.step, says, { severity: 'acknowledge', fix, hosts })];
}

function otherRuntime(context: PlanContext, run: Run): Report[] {
  if (!runsPart(run, 'runtime')) return [];
  const managerOf = (host: string): string =>
    stringVar(run.cluster.view, host, 'container_manager') ?? '';
  const differing = seenNodes(context, run).filter(
    ([host, { runtime }]) => runtime && runtime !== (RUNTIME_NAMES[managerOf(host)] ?? runtime),
  );
  const [first] = differing;
  if (!first) return [];
  const hosts = differing.map(([host]) => host);
  const says = `runs ${fileOf(run)} with container_manager ${managerOf(first[0])} on ${listed(hosts)}, where ${first[1].runtime} runs. Kubespray would drain, stop the kubelet and uninstall that runtime.`;
  const fix =
    'Set container_manager to the runtime that is in use. Migrate as a change of its own.';
  return [atStep(run.step, says, { severity: 'block', fix, hosts })];
}

export const containerRuntime: PlanRule = {
  id: 'container-runtime',
  title: 'A run keeps each node’s container runtime working',
  severity: 'block',
  firesWhen:
    'A run configures containerd on a Node that was seen with a GPU, or `container_manager` is not the runtime that the Node reports.',
  why: 'Kubespray writes `config.toml` whole, which drops what a GPU operator added. It uninstalls any runtime but the one that the inventory names.',
  fix: 'Describe the runtime in the inventory as it is, or keep the run’s tags or limit off it.',
  upstream: [
    'roles/container-engine/containerd/tasks/main.yml',
    'roles/container-engine/validate-container-engine/tasks/main.yml',
  ],
  checkPlan(context) {
    const runs = installingRuns(context.trace).filter(({ invocation }) => !invocation.checkMode);
    if (runs.length === 0 || context.live.nodes.byHost.size === 0) return 'not-applicable';
    const gpus = runs.flatMap((run) => gpuReports(context, run));
    const harmful = gpus.filter(({ severity }) => severity !== 'note');
    // Several runs may reach different GPU nodes, and each node is to be named once.
    const told = new Set<string>();
    const fresh = [...harmful, ...gpus].filter(({ hosts = [] }) => {
      const isNews = hosts.some((host) => !told.has(host));
      for (const host of hosts) told.add(host);
      return isNews;
    });
    return [...runs.flatMap((run) => otherRuntime(context, run)).slice(0, 1), ...fresh];
  },
};
