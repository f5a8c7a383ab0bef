import { booleanVar, stringVar, variablesSetIn } from '../../inventory';
import { agree, listed, type Cluster } from '../../model';
import { whereSet } from '../inventory/nodes';
import { atStep, eventsOf } from '../plan/trace-queries';
import type { PlanContext, PlanRule, Report } from '../rule';

const FLATCAR_BIN_DIR = '/opt/bin';
const PROGRAMS = ['kubectl', 'kubeadm', 'etcdctl', 'etcdutl', 'crictl'];

/** By its Node; else by the Python that Kubespray's bootstrap installs only on Flatcar. */
function flatcarHosts({ cluster, live }: PlanContext): { hosts: string[]; isSeen: boolean } {
  const seen = [...live.nodes.byHost].filter(([, { os }]) => os?.includes('Flatcar'));
  if (seen.length > 0) return { hosts: seen.map(([host]) => host), isSeen: true };
  const name = 'ansible_python_interpreter';
  const candidates = variablesSetIn(cluster.inventory).has(name) ? cluster.hosts : [];
  const hosts = candidates.filter(
    (host) =>
      !live.nodes.byHost.get(host)?.os &&
      stringVar(cluster.view, host, name)?.startsWith(`${FLATCAR_BIN_DIR}/`),
  );
  return { hosts, isSeen: false };
}

const binDirOf = ({ view }: Cluster, host: string): string =>
  stringVar(view, host, 'bin_dir')?.replace(/\/$/, '') ?? FLATCAR_BIN_DIR;

export const programPath: PlanRule = {
  id: 'program-path',
  title: 'Commands look for programs where Kubespray put them',
  severity: 'block',
  firesWhen:
    'A command calls a program in the inventory’s `bin_dir` on a Flatcar host, or `remove-node.yml` would.',
  why: 'On Flatcar the bootstrap sets `bin_dir` to `/opt/bin` over the inventory’s value, so such a cluster runs with a wrong `bin_dir`. A removal with `reset_nodes` off skips that bootstrap.',
  fix: 'Set `bin_dir` to `/opt/bin` for those hosts.',
  upstream: ['roles/bootstrap_os/vars/flatcar.yml'],
  checkPlan(context) {
    const { cluster, trace } = context;
    const { hosts: flatcar, isSeen } = flatcarHosts(context);
    if (flatcar.length === 0) return 'not-applicable';
    const wrong = flatcar.filter((host) => binDirOf(cluster, host) !== FLATCAR_BIN_DIR);
    const isWrong = new Set(wrong);
    const calls = (text: string, host: string): boolean =>
      text.includes(`PATH=${binDirOf(cluster, host)} `) ||
      PROGRAMS.some((program) => text.includes(`${binDirOf(cluster, host)}/${program}`));
    const command = trace.steps.find(({ hosts = wrong, text = '' }) =>
      hosts.some((host) => isWrong.has(host) && calls(text, host)),
    );
    // Its kubectl and etcdctl run on the first hosts, with the path of the host that leaves.
    const removal = eventsOf(trace, 'removal').find(
      ({ run, targets }) =>
        isWrong.has(run.cluster.roles['control-plane'][0]!) &&
        targets.some(
          (host) =>
            booleanVar(run.cluster.view, host, 'reset_nodes') === false &&
            binDirOf(run.cluster, host) !== FLATCAR_BIN_DIR,
        ),
    );
    const step = (command ?? removal)?.step;
    const [host] = wrong;
    if (!step || host === undefined) return [];
    const verb = isSeen ? agree(wrong, 'runs', 'run') : agree(wrong, 'seems to run', 'seem to run');
    const says = `looks for a program in ${binDirOf(cluster, host)}, but ${listed(wrong)} ${verb} Flatcar, where Kubespray installs into ${FLATCAR_BIN_DIR}.`;
    const report: Omit<Report, 'message'> = {
      severity: isSeen ? 'block' : 'acknowledge',
      fix: `Set bin_dir to ${FLATCAR_BIN_DIR} for those hosts, which changes nothing on them, and plan again.`,
      hosts: wrong,
      at: whereSet(cluster.view, host, 'bin_dir'),
    };
    return [atStep(step, says, report)];
  },
};
