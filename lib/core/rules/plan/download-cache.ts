import { booleanVar, downloadsOf, isSetByUser } from '../../inventory';
import { listed, type Run, type Trace } from '../../model';
import type { PlanRule, Report } from '../rule';
import { joinedBy, runsPart } from './run-parts';
import { atStep, fileOf, grouped } from './trace-queries';

const isOn = ({ cluster }: Run, host: string, name: string): boolean =>
  booleanVar(cluster.view, host, name) === true;

function hasRegistry({ cluster: { view } }: Run, host: string): boolean {
  const images = downloadsOf(view, host).find(({ variable }) => variable === 'kube_image_repo');
  return isSetByUser(view, host, 'https_proxy') || (images?.mirrors.length ?? 0) > 0;
}

function missingKubeProxy(trace: Trace, run: Run): Report[] {
  const { roles, settings } = run.cluster;
  if (run.playbook !== 'scale' || !settings.hasKubeProxy || !runsPart(run, 'download')) return [];
  // A control plane that is also a worker lists the images for the whole play.
  if (roles['control-plane'].some((host) => run.inLimit(host) && roles.worker.includes(host)))
    return [];
  const hosts = joinedBy(trace, run).filter(
    (host) =>
      (isOn(run, host, 'download_run_once') || isOn(run, host, 'download_force_cache')) &&
      !isOn(run, host, 'skip_downloads') &&
      !hasRegistry(run, host),
  );
  const [host] = hosts;
  if (host === undefined) return [];
  // Where a control plane fills the cache, nodes evidently have a way out.
  const isCacheOnly =
    isOn(run, host, 'download_localhost') || isOn(run, host, 'download_force_cache');
  return [
    atStep(
      run.step,
      `joins ${listed(hosts)} with scale.yml, which copies every image from the download cache but kube-proxy’s. A node that reaches no registry never gets its network.`,
      {
        severity: isCacheOnly ? 'acknowledge' : 'note',
        fix: `If the node cannot pull from kube_image_repo, import the kube-proxy image into its runtime, or join it with cluster.yml and ${roles['control-plane'][0]} in the limit.`,
        hosts,
      },
    ),
  ];
}

function skippedDownloads(trace: Trace, run: Run): Report[] {
  const hosts = joinedBy(trace, run).filter((host) => isOn(run, host, 'skip_downloads'));
  if (hosts.length === 0 || !runsPart(run, 'download')) return [];
  const says = `joins ${listed(hosts)} with ${fileOf(run)} while skip_downloads is on, so the kubelet, kubeadm and the images must be there already.`;
  const fix = 'Fill local_release_dir on the host beforehand, or set skip_downloads to false.';
  return [atStep(run.step, says, { severity: 'acknowledge', fix, hosts })];
}

export const downloadCache: PlanRule = {
  id: 'download-cache',
  title: 'A new node gets every file and image',
  severity: 'acknowledge',
  firesWhen:
    '`scale.yml` joins a worker from the download cache and no registry mirror is set, or a host joins with `skip_downloads`.',
  why: 'kubeadm’s images, kube-proxy among them, are listed only in a play that holds a control plane. The play of `scale.yml` that prepares workers holds none.',
  fix: 'Import the kube-proxy image on the node, point `kube_image_repo` at a mirror, or join with `cluster.yml` and a control plane in the limit.',
  upstream: ['roles/download/tasks/main.yml', 'playbooks/scale.yml'],
  checkPlan({ trace }) {
    const joining = trace.runs.filter((run) => joinedBy(trace, run).length > 0);
    if (joining.length === 0) return 'not-applicable';
    const reports = joining.flatMap((run) => [
      ...missingKubeProxy(trace, run),
      ...skippedDownloads(trace, run),
    ]);
    return grouped(reports, ({ fix }) => fix).map(([first]) => first);
  },
};
