import { describe, expect, test } from 'vitest';
import { planFor, playbook, replace } from '@/test/plans';
import { lookFor, nextMove } from './look-first';
import { INVENTORY, methodOf } from './methods';

describe('the inventory that a command names', () => {
  const methodFor = (run) => {
    const plan = planFor({ steps: [{ run }] });
    return methodOf(plan, plan.steps[0]);
  };
  const forms = (path) => [
    `ansible-playbook -i ${path} -b playbooks/facts.yml`,
    `ansible-playbook --inventory=${path} -b playbooks/facts.yml`,
    `ansible-playbook -i ${path} -b playbooks/facts.yml | tee /tmp/facts.log`,
    `ansible all -i ${path} -m ping`,
  ];

  test.each(
    ['inventory/prod/hosts.ini', './inventory/prod/hosts.ini', 'inventory/prod'].flatMap(forms),
  )('is the runner’s in %s', (run) => {
    const { argv, script = argv.join(' ') } = methodFor(run);
    expect(script).toContain(INVENTORY);
    expect(script).not.toContain('inventory/prod');
  });

  test.each([
    ...['inventory/staging/hosts.ini', '/srv/inventory/prod/hosts.ini', 'w1,', '"$INV"'].flatMap(
      forms,
    ),
    'ansible-playbook -iinventory/staging/hosts.ini cluster.yml',
    'ansible-playbook -i inventory/prod/hosts.ini -i more.ini cluster.yml',
    'ANSIBLE_INVENTORY=inventory/staging/hosts.ini ansible-playbook cluster.yml',
    'cd /srv/staging && ansible-playbook -i inventory/prod/hosts.ini cluster.yml',
  ])('is left to a person in %s', (run) => {
    expect(methodFor(run)).toEqual({
      by: 'person',
      reason: expect.stringContaining('another inventory'),
    });
  });
});

describe('the look before a repeat', () => {
  const hostsOf = ({ members }) => members.map(({ host }) => host).sort();

  test('follows from what the steps do, whatever they are called', () => {
    const named = planFor([replace('cp1', 'cp4')]);
    const plan = {
      ...named,
      steps: named.steps.map((step, index) => ({ ...step, id: `s${index}` })),
    };
    const lookAt = (id) =>
      lookFor(plan, plan.steps[named.steps.findIndex((step) => step.id === id)]);

    const { members, nodeGone } = lookAt('remove:cp1');
    expect(hostsOf(members.before)).toEqual(['cp1', 'cp2', 'cp3', 'cp4']);
    expect(hostsOf(members.check.expectation)).toEqual(['cp2', 'cp3', 'cp4']);
    expect(nodeGone.expectation).toEqual({ type: 'nodes', ready: [], absent: ['cp1'] });
    expect(hostsOf(lookAt('etcd:cp4').members.before)).toEqual(['cp1', 'cp2', 'cp3']);
    expect(lookAt('drain:cp1')).toBeUndefined();
  });

  test('at an author’s removal uses the author’s checks, and a person decides', () => {
    const plan = planFor({
      steps: [
        playbook('remove-node.yml -e node=cp3'),
        { run: 'etcdctl member list -w table', on: 'cp1' },
        { run: 'kubectl get nodes', on: 'cp1' },
      ],
    });
    const [step] = plan.steps;
    const look = lookFor(plan, step);
    expect([look.members.check.id, look.nodeGone.id]).toEqual([plan.steps[1].id, plan.steps[2].id]);
    expect(nextMove(step, look, { members: 'before', nodeGone: false })).toBe('ask');
    expect(nextMove(step, look, { members: 'after', nodeGone: false })).toBe('finish-by-hand');
  });
});
