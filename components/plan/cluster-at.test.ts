import { expect, it } from 'vitest';
import { add, planFor, remove, replace } from '@/test/plans';
import { clusterAt } from './cluster-at';

const indexOf = (plan, id) => plan.steps.findIndex((step) => step.id === id);
const at = (plan, id, later = 0) => clusterAt(plan, indexOf(plan, id) + later);

it.each([[[add('w4')]], [[remove('w2')]], [[replace('cp1', 'cp4')]], [[replace('cp2', 'cp2')]]])(
  'starts and ends as the plan does: %j',
  (operations) => {
    const plan = planFor(operations);
    expect(clusterAt(plan, -1)).toMatchObject({ topology: plan.topology.before, moments: [0] });
    expect(clusterAt(plan, plan.steps.length - 1)).toMatchObject({
      topology: plan.topology.after,
      moments: [plan.timeline.length - 1],
    });
    expect(plan.timeline.at(-1).apiServers.toSorted()).toEqual(
      plan.topology.after['control-plane'].toSorted(),
    );
  },
);

it('shows a worker once it joins, and not once it is listed', () => {
  const plan = planFor([add('w4')]);
  expect(at(plan, 'list:w4').topology.worker).not.toContain('w4');
  expect(at(plan, 'join:w4')).toMatchObject({ joining: ['w4'] });
});

it('follows the order of the inventory, and drops a host after the step that removes it', () => {
  const plan = planFor([replace('cp1', 'cp4')]);
  const removal = at(plan, 'remove:cp1');
  expect(removal.topology.etcd).toEqual(['cp2', 'cp1', 'cp3', 'cp4']);
  expect(removal.leaving).toContain('cp1');
  expect(plan.timeline[removal.moments[0]].label).toBe('cp1 removed');
  expect(at(plan, 'remove:cp1', 1).topology.etcd).toEqual(['cp2', 'cp3', 'cp4']);
});

it('stops calling a host down once it is rebuilt', () => {
  const plan = planFor({ unreachable: ['w2'], operations: [replace('w2', 'w2')] });
  expect(clusterAt(plan, -1).down).toEqual(['w2']);
  expect(clusterAt(plan, plan.steps.length - 1).down).toEqual([]);
});
