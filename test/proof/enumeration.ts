import { replay } from './model';
import { quorumOf } from './model/cluster';
import { behaviourOf, DISTINCT_TAGS, TAGS } from './model/releases';
import { isSafe, requestsOn } from './requests';
import { askedFor, describeLayout, layoutOf, planOn, rulesOf } from './scenario';

const SIZES = [1, 2, 3, 4, 5, 6, 7];

export const DEPLOYMENTS = [
  { etcdType: 'host' },
  { etcdType: 'docker' },
  { etcdType: 'kubeadm' },
  { etcdType: 'host', dedicated: true },
  { etcdType: 'docker', dedicated: true },
];

function subsetsOf([first, ...rest]) {
  if (first === undefined) return [[]];
  return subsetsOf(rest).flatMap((subset) => [subset, [first, ...subset]]);
}

/** Every size, set of dead members, operation and deployment, as yet without a release. */
function* combinations() {
  for (const size of SIZES) {
    for (const deployment of DEPLOYMENTS) {
      const sound = layoutOf({ size, ...deployment });
      for (const dead of subsetsOf(sound.etcd)) {
        const layout = { ...sound, dead };
        for (const [name, operations] of Object.entries(requestsOn(layout))) {
          yield { name, layout, operations };
        }
      }
    }
  }
}

const onRelease = (request, tag) => ({ ...request, layout: { ...request.layout, tag } });

/** Requests with the same key differ only in deployment, or in which bystanders are dead. */
function shapeOf({ name, layout: { etcd, dead } }) {
  if (etcd.length - dead.length < quorumOf(etcd.length)) return `${name} ${etcd.length} lost`;
  return [
    name,
    etcd.length,
    dead.length,
    dead.includes(etcd[0]),
    dead.includes(etcd.at(-1)),
  ].join();
}

/** One request of each shape, and more of the safe ones, with deployments and releases in turn. */
export function* covering() {
  const shapes = new Map();
  for (const request of combinations()) {
    const key = shapeOf(request);
    if (!shapes.has(key)) shapes.set(key, []);
    shapes.get(key).push(request);
  }
  let turn = 0;
  for (const alike of shapes.values()) {
    const [{ layout, operations }] = alike;
    const count = isSafe(layout, operations) && layout.etcd.length <= 5 ? DEPLOYMENTS.length : 1;
    for (let taken = 0; taken < count; taken++, turn++) {
      const perDeployment = alike.length / DEPLOYMENTS.length;
      const index = (turn % DEPLOYMENTS.length) * perDeployment + (turn % perDeployment);
      yield onRelease(alike[index], DISTINCT_TAGS[turn % DISTINCT_TAGS.length]);
    }
  }
}

/** Every combination once. Each of the passes, 1 to 13, gives it another release. */
export function* pass(number) {
  let turn = number;
  for (const request of combinations()) yield onRelease(request, TAGS[turn++ % TAGS.length]);
}

/** The settings that the cross product holds still, on the clusters that people have. */
export function* variations() {
  const settings = [
    { access: 'balancer' },
    { access: 'none' },
    { events: true },
    { clusterGroup: false },
  ];
  const clusters = [{ size: 1 }, { size: 3 }, { size: 3, dead: 0 }, { size: 5, dead: 4 }];
  let turn = 0;
  for (const setting of settings) {
    for (const { size, dead } of clusters) {
      for (const deployment of DEPLOYMENTS.filter(({ etcdType }) => etcdType !== 'docker')) {
        if (setting.events && deployment.etcdType === 'kubeadm') continue;
        const layout = layoutOf({ size, ...deployment, ...setting });
        if (dead !== undefined) layout.dead = [layout.etcd[dead]];
        const tags = DISTINCT_TAGS.filter(
          (tag) => layout.clusterGroup || behaviourOf(tag).buildsClusterGroup,
        );
        for (const [name, operations] of Object.entries(requestsOn(layout))) {
          if (!isSafe(layout, operations)) continue;
          yield onRelease({ name, layout, operations }, tags[turn++ % tags.length]);
        }
      }
    }
  }
}

/** Plans a request and has the naive model judge the plan. `fault` says what is wrong, if anything. */
export function judge({ name, layout, operations }) {
  const plan = planOn(layout, operations);
  const safe = isSafe(layout, operations);
  const blocked = plan.verdict === 'blocked';
  const faults = [];
  if (blocked && safe) faults.push(`safe, yet blocked by ${rulesOf(plan, 'block')}`);
  if (!blocked) {
    const { harms, risks } = replay(plan.steps, layout, askedFor(layout, operations));
    // Owning up to an unfinished job does not excuse the planner.
    const told = rulesOf(plan, 'acknowledge').filter((rule) => rule !== 'incomplete-change');
    faults.push(...harms, ...risks.filter((rule) => !told.includes(rule)).map((r) => `no ${r}`));
  }
  const fault =
    faults.length > 0 ? `${name} (${describeLayout(layout)}): ${faults.join('; ')}` : null;
  return { safe, blocked, fault };
}

export function tally(requests) {
  const counts = { safe: 0, blocked: 0, harmlessAllTheSame: 0 };
  const faults = [];
  for (const request of requests) {
    const { safe, blocked, fault } = judge(request);
    if (fault) faults.push(fault);
    else if (blocked) counts.blocked++;
    else counts[safe ? 'safe' : 'harmlessAllTheSame']++;
  }
  return { counts, faults };
}
