import { InputError } from '@/lib/core/model';
import { add, remove, replace, STACKED } from '../plans';
import { replay } from './model';
import { mutantsOf } from './mutants';
import { askedFor, describeLayout, layoutOf, planOn, rulesOf } from './scenario';

const grow = (roles, ...hosts) => hosts.map((host) => add(host, roles));

export const GOOD_PLANS = [
  [{ tag: 'v2.30.0' }, [add('w3'), add('w4')]],
  [{ tag: 'v2.27.1', clusterGroup: false }, [replace('w1', 'w3')]],
  [{ tag: 'v2.32.0', dead: ['w1'] }, [replace('w1', 'w3')]],
  [{ tag: 'v2.26.1', dead: ['cp2'] }, [remove('w1')]],
  [{ tag: 'v2.30.0' }, [replace('cp1', 'cp4')]],
  [{ tag: 'v2.31.0', access: 'balancer' }, [replace('cp3', 'cp4')]],
  [{ tag: 'v2.26.1', events: true }, [replace('cp2', 'cp4')]],
  [{ tag: 'v2.25.1', access: 'none' }, [replace('cp1', 'cp4')]],
  [{ tag: 'v2.29.1', dead: ['cp1'] }, [replace('cp1', 'cp4')]],
  [{ tag: 'v2.28.1', dead: ['cp1'], access: 'none' }, [replace('cp1', 'cp4')]],
  [{ tag: 'v2.32.0', dead: ['cp2'] }, [replace('cp2', 'cp2')]],
  [{ tag: 'v2.27.0' }, [replace('cp1', 'cp1')]],
  [{ tag: 'v2.31.0', etcdType: 'kubeadm' }, [replace('cp1', 'cp4')]],
  [{ tag: 'v2.28.1', etcdType: 'kubeadm', dead: ['cp3'] }, [replace('cp3', 'cp4')]],
  [{ tag: 'v2.30.0', size: 1 }, [replace('cp1', 'cp2')]],
  [{ tag: 'v2.29.0', size: 1 }, grow(STACKED, 'cp2', 'cp3')],
  [{ tag: 'v2.27.0', dedicated: true }, grow(['etcd'], 'e4', 'e5')],
  [{ tag: 'v2.30.0', size: 5 }, [remove('cp4'), remove('cp5')]],
  [{ tag: 'v2.31.0', size: 5, dead: ['cp5'] }, [remove('cp1'), remove('cp5')]],
  [{ tag: 'v2.28.1', dedicated: true, etcdType: 'docker' }, [replace('e1', 'e4')]],
  [{ tag: 'v2.30.0', dedicated: true, dead: ['e2'], events: true }, [replace('e2', 'e4')]],
  [{ tag: 'v2.30.0', dedicated: true }, [replace('cp1', 'cp3')]],
  [{ tag: 'v2.26.1', dedicated: true }, grow(['control-plane'], 'cp3')],
].map(([layout, operations]) => ({ layout: layoutOf(layout), operations }));

function planOrRefusal(layout, operations, steps) {
  try {
    return planOn(layout, operations, steps);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The naive model's word on each mutant of a good plan, beside the checker's. */
export function* judgeMutants({ layout, operations }) {
  const good = planOn(layout, operations);
  const wanted = askedFor(layout, operations);
  const known = replay(good.steps, layout, wanted);
  if (good.verdict === 'blocked' || known.harms.length > 0) {
    throw new Error(`Not a good plan: ${describeLayout(layout)}`);
  }

  for (const { kind, what, steps } of mutantsOf(good, layout)) {
    const label = `${kind}, ${what} (${describeLayout(layout)})`;
    const plan = planOrRefusal(layout, operations, steps);
    if (!plan) {
      yield { kind, label, outcome: 'refused' };
      continue;
    }
    const { harms, risks } = replay(plan.steps, layout, wanted);
    const newRisks = risks.filter((rule) => !known.risks.includes(rule));
    const blockers = rulesOf(plan, 'block');
    const told = rulesOf(plan, 'acknowledge');
    const harmful = harms.length + newRisks.length > 0;
    const caught =
      blockers.length > 0 || (harms.length === 0 && newRisks.every((rule) => told.includes(rule)));
    const harmless = blockers.length > 0 ? 'harmless, blocked' : 'harmless, passed';
    const outcome = harmful ? (caught ? 'caught' : 'missed') : harmless;
    yield { kind, label, outcome, harms: [...harms, ...newRisks], blockers, plan };
  }
}
