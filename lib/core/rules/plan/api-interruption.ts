import { listed } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { atStep, eventsOf } from './trace-queries';

function proxyRestarts({ trace }: PlanContext): Report[] {
  return eventsOf(trace, 'proxies-restart').map(({ step, hosts }) => {
    const says = `restarts the API proxy on ${listed(hosts)}. Each loses the API for 10 to 15 seconds; running pods go on.`;
    const fix = 'Tell the owners of controllers that run on workers, or pause them.';
    return atStep(step, says, { severity: 'note', fix, hosts });
  });
}

function onlyServerRestarts({ cluster, trace }: PlanContext): Report[] {
  const { localProxy, balancer } = cluster.settings;
  const restart = trace.moments.find(({ label }) => /^API server on .* restarts$/.test(label));
  if (localProxy || balancer || !restart) return [];
  const says =
    'begins to restart API servers. With no local proxy or balancer every worker dials one of them, and loses the API until that one is back.';
  const fix = 'Turn loadbalancer_apiserver_localhost on, or put a balancer in front.';
  return [atStep(restart.step!, says, { severity: 'note', fix })];
}

export const apiInterruption: PlanRule = {
  id: 'api-interruption',
  title: 'Workers keep their route to the API',
  severity: 'note',
  firesWhen: 'A run restarts the workers’ API proxies, or the one API server that they all dial.',
  why: 'A changed list of control planes changes the proxy’s pod manifest, and the kubelet takes 10 to 15 seconds to replace the pod.',
  fix: 'Write the proxies once, after the last control plane has joined or left.',
  upstream: ['roles/kubernetes/node/templates/manifests/nginx-proxy.manifest.j2'],
  checkPlan(context) {
    if (context.trace.runs.length === 0) return 'not-applicable';
    return [...proxyRestarts(context), ...onlyServerRestarts(context)];
  },
};
