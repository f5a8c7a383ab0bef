import { add, connection, remove, replace, STACKED } from '../plans';
import { quorumOf } from './model/cluster';
import { behaviourOf } from './model/releases';
import { askedFor } from './scenario';

/** Each operation that makes sense on this cluster, by name. */
export function requestsOn({ etcd, controlPlanes, dead }) {
  const stacked = etcd[0] === controlPlanes[0];
  const roles = stacked ? STACKED : ['etcd'];
  const fresh = (index) => `${stacked ? 'cp' : 'e'}${etcd.length + index + 1}`;
  const replaceAll = (hosts) => hosts.map((host, index) => replace(host, fresh(index)));
  const ends = [...new Set([etcd[0], etcd.at(-1)])];

  const requests = {
    'add a member': [add(fresh(0), roles)],
    'add two members': [add(fresh(0), roles), add(fresh(1), roles)],
    'add two members, one first': [
      add(fresh(0), roles, { position: 'first' }),
      add(fresh(1), roles),
    ],
    'add a worker': [add('w3')],
    'remove a worker': [remove('w1')],
    'replace a worker': [replace('w1', 'w3')],
  };
  ends.forEach((host, index) => {
    const which = index === 0 ? 'the first' : 'the last';
    Object.assign(requests, {
      [`remove ${which}`]: [remove(host)],
      [`replace ${which}`]: [replace(host, fresh(0))],
      [`replace ${which}, add-first`]: [replace(host, fresh(0), { order: 'add-first' })],
      [`replace ${which}, remove-first`]: [replace(host, fresh(0), { order: 'remove-first' })],
      [`rebuild ${which}`]: [replace(host, host)],
    });
  });
  requests['replace the first at its address'] = [
    replace(etcd[0], fresh(0), { vars: connection(etcd[0]) }),
  ];
  if (ends.length === 2) {
    requests['remove two'] = ends.map(remove);
    requests['replace two'] = replaceAll(ends);
  }
  if (dead.length > 0) {
    requests['remove the dead'] = dead.map(remove);
    requests['replace the dead'] = replaceAll(dead);
  }
  return requests;
}

/** The definition is in docs/proof.md. It looks at the request alone, never at a plan. */
export function isSafe(layout, operations) {
  const { etcd, controlPlanes, dead } = layout;
  const wanted = askedFor(layout, operations);
  const leaving = operations.map(({ remove, replace }) => (remove ?? replace)?.host);
  const alive = etcd.filter((host) => !dead.includes(host));
  if (alive.length < quorumOf(etcd.length) || wanted.etcd.length % 2 === 0) return false;
  if (operations.some(({ add }) => add?.position === 'first')) return false;

  const workersOnly = operations.every(
    ({ add, remove, replace }) => (add ?? remove ?? replace).host[0] === 'w',
  );
  if (workersOnly) return !dead.includes(controlPlanes[0]);
  if (!dead.every((host) => leaving.includes(host))) return false;

  const release = behaviourOf(layout.tag);
  const joinsMember = operations.some(({ add, replace }) =>
    wanted.etcd.includes(add?.host ?? replace?.with),
  );
  const cannotJoin =
    release.quotesInitialCluster ||
    (release.startsEventsEarly && layout.events && etcd.length === 1);
  if (joinsMember && layout.etcdType !== 'kubeadm' && cannotJoin) return false;

  const replacements = operations.flatMap(({ replace }) => replace ?? []);
  if (replacements.some(({ host, order }) => order === 'add-first' && dead.includes(host))) {
    return false;
  }
  const goesFirst = ({ host, vars, order }) =>
    order === 'remove-first' || vars.ip === connection(host).ip;
  const mustGoFirst = replacements.filter(goesFirst).map(({ host }) => host);
  return alive.some((host) => !mustGoFirst.includes(host));
}
