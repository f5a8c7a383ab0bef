import { describe, expect, test } from 'vitest';
import { finding, foundIn, joinControlPlane, removeWorker } from '@/test/own-steps';
import { add, clusterFiles, findingsOf, planFor } from '@/test/plans';

const found = (steps, tag, vars) => foundIn('release-fault', steps, { tag, vars });

test('a member cannot join on v2.28.0, and the fix names the next tag', () => {
  expect(found(joinControlPlane(), 'v2.28.0')).toMatchObject([
    { severity: 'block', hosts: ['cp4'], fix: expect.stringContaining('v2.28.1') },
  ]);
  expect(found(joinControlPlane(), 'v2.28.1')).toEqual([]);
});

test('kubeadm’s etcd, and a control plane that is no member, do not use that task', () => {
  expect(found(joinControlPlane(), 'v2.28.0', { etcd_deployment_type: 'kubeadm' })).toEqual([]);
  expect(found(joinControlPlane('', { etcd: ['cp1', 'cp2', 'cp3'] }), 'v2.28.0')).toEqual([]);
});

test('a removal on v2.28 needs sudo on the controller', () => {
  expect(found(removeWorker(), 'v2.28.1')).toMatchObject([finding('note', 'sudo')]);
  expect(found(removeWorker(), 'v2.29.0')).toEqual([]);
});

test('it does not where the inventory turns become off there', () => {
  const tag = 'v2.28.1';
  const files = clusterFiles({ tag });
  files['hosts.ini'] =
    `localhost ansible_connection=local ansible_become=false\n${files['hosts.ini']}`;
  const [removal] = removeWorker();
  expect(foundIn('release-fault', [removal], { tag, files })).toEqual([]);
  expect(found([removal], tag, { ansible_become: false })).toEqual([]);
});

describe('with no balancer and no local proxy', () => {
  const vars = { loadbalancer_apiserver_localhost: false };
  const NAME = 'apiserver_loadbalancer_domain_name';
  const stepsWithName = (cluster) => {
    const plan = planFor({ operations: [add('cp4', ['control-plane'])] }, cluster);
    expect(findingsOf(plan, 'release-fault')).toEqual([]);
    return plan.steps.filter(({ command }) => command?.includes(NAME)).map(({ id }) => id);
  };

  test('a run on a control plane fails on v2.30.0 alone, unless the balancer’s name is set', () => {
    expect(found(joinControlPlane(), 'v2.30.0', vars)).toMatchObject([finding('block', NAME)]);
    expect(found(joinControlPlane(`-e ${NAME}=localhost`), 'v2.30.0', vars)).toEqual([]);
    expect(found(joinControlPlane(), 'v2.30.0', { ...vars, [NAME]: 'api.example' })).toEqual([]);
    for (const tag of ['v2.29.1', 'v2.31.0'])
      expect(found(joinControlPlane(), tag, vars)).toEqual([]);
  });

  test('the planner passes the name to the runs that need it', () => {
    expect(stepsWithName({ vars })).toEqual(['join:cp4', 'reconcile']);
    expect(stepsWithName({ vars, tag: 'v2.31.0' })).toEqual([]);
  });

  test('it never overrides a balancer, even one that a vault may hold', () => {
    const balancer = { address: '10.0.0.100', port: 6443 };
    expect(stepsWithName({ vars: { ...vars, loadbalancer_apiserver: balancer } })).toEqual([]);
    const vault = '$ANSIBLE_VAULT;1.1;AES256\n6162636465666768\n';
    const files = { ...clusterFiles({ vars }), 'group_vars/k8s_cluster/vault.yml': vault };
    expect(stepsWithName({ files })).toEqual([]);
  });
});
