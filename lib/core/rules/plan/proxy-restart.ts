import { counted, listed } from '../../model';
import type { PlanRule } from '../rule';
import { atStep, eventsOf } from './trace-queries';

const FIX =
  'Set no_proxy yourself, with address ranges, so that it no longer changes. For workers alone, no_proxy_exclude_workers is enough.';

export const proxyRestart: PlanRule = {
  id: 'proxy-restart',
  title: 'A generated no_proxy does not restart the runtime',
  severity: 'acknowledge',
  firesWhen: 'A generated `no_proxy` changes and restarts the container runtime on existing nodes.',
  why: 'Behind an HTTP proxy Kubespray lists every host in `no_proxy`. Any change of hosts rewrites the runtime’s settings on each node that a run reaches.',
  fix: FIX,
  upstream: ['roles/network_facts/tasks/no_proxy.yml'],
  checkPlan({ trace }) {
    const changes = eventsOf(trace, 'no-proxy-changed');
    const [first] = changes;
    if (!first) return 'not-applicable';
    const restart = changes.find(({ restarted }) => restarted.length > 0);
    if (!restart) {
      const says =
        'changes the generated no_proxy. Its limit spares the existing nodes, but the next full run will restart their container runtime.';
      return [atStep(first.step, says, { severity: 'note', fix: FIX })];
    }
    const { step, restarted: hosts } = restart;
    const says = `changes the generated no_proxy, and restarts the container runtime on ${counted(hosts.length, 'existing node')} (${listed(hosts)}).`;
    return [atStep(step, says, { severity: 'acknowledge', fix: FIX, hosts })];
  },
};
