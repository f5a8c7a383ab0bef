import type { Run, Trace } from '../../model';

/** Some step restarts etcd, or changes its members or its certificates. */
export function touchesEtcd({ moments, events }: Trace): boolean {
  if (events.some(({ type }) => type === 'etcd-role')) return true;
  const [start, ...changes] = moments;
  return changes.some(
    ({ voters, up }) => voters.join() !== start!.voters.join() || up.join() !== start!.up.join(),
  );
}

export function restoresEtcd({ events }: Trace): boolean {
  return events.some(({ type }) => type === 'restored');
}

/** The runs that install `kube_version` on the hosts in their limit. */
export function installingRuns({ runs }: Trace): Run[] {
  return runs.filter(({ playbook }) =>
    ['cluster', 'scale', 'upgrade', 'recover'].includes(playbook),
  );
}

/** `quorate check` judges a cluster as a change with no steps. */
export function changesNothing({ steps }: Trace): boolean {
  return steps.every(({ effects }) => !effects);
}

export function hostsThat(
  trace: Trace,
  type: 'joined' | 'left',
  what: 'member' | 'node',
): Set<string> {
  const hosts = trace.events.flatMap((event) =>
    event.type === type && (event.role === 'etcd') === (what === 'member') ? [event.host] : [],
  );
  return new Set(hosts);
}
