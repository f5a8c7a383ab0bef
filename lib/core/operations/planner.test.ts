import { expect, test } from 'vitest';
import { hostVariables } from '@/lib/core/inventory';
import { VaultText } from '@/lib/core/model';
import { buildPlan } from '@/lib/core/plan';
import {
  add,
  blockingRules,
  clusterFiles,
  connection,
  findingsOf,
  planFor,
  playbookRuns,
  remove,
  replace,
  requestFor,
  STACKED,
} from '@/test/plans';

const commandOf = (plan, id) => plan.steps.find((step) => step.id.startsWith(id))?.command;
const finalInventory = (operations, cluster) =>
  buildPlan(requestFor({ operations }, cluster)).finalInventory;

test('commands take their paths from the inventory’s variables', () => {
  const vars = {
    bin_dir: '/opt/bin',
    kube_config_dir: '/srv/my kube',
  };
  const plan = planFor([replace('cp3', 'cp4')], { vars });
  expect(commandOf(plan, 'members')).toBe('env -i PATH=/opt/bin etcdctl.sh member list -w table');
  expect(commandOf(plan, 'nodes')).toContain(
    "/opt/bin/kubectl --kubeconfig='/srv/my kube/admin.conf' get nodes -o wide",
  );
});

test('etcd is reached through Kubespray’s wrapper, which knows each kind’s certificates', () => {
  const plan = planFor([replace('cp3', 'cp4')], { vars: { etcd_deployment_type: 'kubeadm' } });
  expect(commandOf(plan, 'members')).toBe(
    'env -i PATH=/usr/local/bin etcdctl.sh member list -w table',
  );
});

test('kubectl is given the Node’s name, and Ansible the inventory’s', () => {
  const plan = planFor([remove('w3')], {
    hostVars: { w3: { kube_override_hostname: 'w3.example.com' } },
  });
  expect(commandOf(plan, 'drain')).toContain('drain node/w3.example.com ');
  expect(playbookRuns(plan)).toEqual(['remove-node.yml -e {"node":"w3","skip_confirmation":true}']);
});

test('replacing a control plane installs nothing on a worker, and restarts nothing there', () => {
  const plan = planFor([replace('cp1', 'cp4')]);
  const reachingWorkers = plan.steps.filter(
    ({ kind, effects }) => kind === 'playbook' && effects.touches.names.includes('w1'),
  );
  expect(reachingWorkers.map(({ id }) => id)).toEqual(['facts', 'remove:cp1', 'write-proxies']);
  expect(plan.steps.flatMap(({ effects }) => effects?.restarts ?? []).join()).not.toMatch(/proxy/);
});

test('behind a balancer no cluster.yml reaches a worker', () => {
  const vars = { loadbalancer_apiserver: { address: '192.0.2.100', port: 6443 } };
  const runs = playbookRuns(planFor([replace('cp1', 'cp4')], { vars }));
  const unlimited = runs.filter((run) => run.startsWith('cluster.yml') && !run.includes('--limit'));
  expect(unlimited).toEqual([]);
});

test.each([
  ['flannel', { kube_network_plugin: 'flannel' }],
  ['Cilium', { kube_network_plugin: 'cilium' }],
  ['eBPF and no proxy', { calico_bpf_enabled: true, loadbalancer_apiserver_localhost: false }],
  ['a hardened kubelet', { kubelet_systemd_hardening: true }],
])('with %s the first control plane is replaced by whole runs', (_, vars) => {
  const runs = playbookRuns(planFor([replace('cp1', 'cp4')], { vars, tag: 'v2.31.0' }));
  expect(runs.filter((run) => run.startsWith('cluster.yml'))).toEqual([
    'cluster.yml -e {"ignore_assert_errors":true}',
    'cluster.yml',
  ]);
});

test('on v2.26.0 no limit leaves a control plane or a member out', () => {
  const runs = playbookRuns(planFor([replace('cp1', 'cp4')], { tag: 'v2.26.0' }));
  expect(new Set(runs.flatMap((run) => /--limit=\S+/.exec(run) ?? []))).toEqual(
    new Set(['--limit=etcd,kube_control_plane']),
  );
});

test('the operating system is checked where Kubespray’s own check is switched off', () => {
  const fitness = (operations, vars) => commandOf(planFor(operations, { vars }), 'fit');
  expect(fitness([replace('cp3', 'cp4')])).toContain('/etc/os-release');
  expect(fitness([add('w4')])).not.toContain('/etc/os-release');
  const allowed = { allow_unsupported_distribution_setup: true };
  expect(fitness([replace('cp3', 'cp4')], allowed)).not.toContain('/etc/os-release');
});

test('a restarted API server is asked itself, not the balancer', () => {
  const vars = { loadbalancer_apiserver: { address: '192.0.2.100', port: 6443 } };
  expect(commandOf(planFor([replace('cp3', 'cp4')], { vars }), 'check-etcd-servers')).toContain(
    '--server=https://127.0.0.1:6443 get --raw=/readyz',
  );
});

test('two replacements go from three members to five and back', () => {
  const plan = planFor([replace('cp1', 'cp4'), replace('cp2', 'cp5')]);
  expect(Math.max(...plan.timeline.map(({ voters }) => voters.length))).toBe(5);
  expect(plan.topology.after.etcd).toEqual(['cp3', 'cp4', 'cp5']);
  expect(blockingRules(plan)).toEqual([]);
});

test('every control plane can be rebuilt in one change, one at a time', () => {
  const plan = planFor(['cp1', 'cp2', 'cp3'].map((host) => replace(host, host)));
  expect(blockingRules(plan)).toEqual([]);
  expect(Math.min(...plan.timeline.map(({ voters }) => voters.length))).toBe(2);
});

test('an air-gapped join keeps the download host and tries the mirrors', () => {
  const vars = {
    download_run_once: true,
    files_repo: 'http://files.example.com',
    dl_k8s_io_url: '{{ files_repo }}/k8s',
  };
  const plan = planFor([add('w4')], { vars });
  expect(playbookRuns(plan)).toContain('scale.yml --limit=w4,cp1');
  expect(commandOf(plan, 'mirrors')).toContain('server=http://files.example.com');
});

test('kube-vip needs no change to a balancer', () => {
  const balancer = { loadbalancer_apiserver: { address: '192.0.2.100', port: 6443 } };
  const vip = {
    kube_vip_enabled: true,
    kube_vip_controlplane_enabled: true,
    kube_vip_address: '192.0.2.100',
  };
  const ids = (vars) =>
    planFor([replace('cp1', 'cp4')], { vars })
      .steps.map(({ id }) => id)
      .filter((id) => /^(balancer|repoint)/.test(id));
  expect(ids(balancer)).toEqual(['balancer-add:cp4', 'balancer-remove:cp1']);
  expect(ids({ ...balancer, ...vip })).toEqual([]);
});

test('an unpinned version is never handed to upgrade-cluster.yml', () => {
  const plan = planFor([replace('cp3', 'cp4')], {
    files: { 'hosts.ini': clusterFiles()['hosts.ini'] },
  });
  expect(playbookRuns(plan).join()).not.toContain('upgrade-cluster.yml');
  expect(blockingRules(plan)).toEqual([]);
});

test('on v2.25 an address that is part of another is removed by its peer URL', () => {
  const cluster = { tag: 'v2.25.1', hostVars: { cp3: { ip: '192.0.2.1' } } };
  const plan = planFor([replace('cp3', 'cp4')], cluster);
  expect(playbookRuns(plan).join()).not.toContain('remove-node.yml');
  expect(commandOf(plan, 'remove-member')).toContain('grep -F https://192.0.2.1:2380');
  expect(blockingRules(plan)).toEqual([]);
});

test('hosts known only by DNS name can still be replaced', () => {
  const byName = (host) => ({ ip: undefined, ansible_host: `${host}.example.com` });
  const hostVars = Object.fromEntries(['cp1', 'cp2', 'cp3'].map((host) => [host, byName(host)]));
  const operations = [replace('cp1', 'cp4', { vars: { ansible_host: 'cp4.example.com' } })];
  for (const tag of ['v2.26.1', 'v2.30.0']) {
    const { findings } = planFor(operations, { hostVars, tag });
    expect(new Set(findings.map(({ rule }) => rule))).toEqual(new Set(['evidence-missing']));
  }
});

test('a replacement takes over the old host’s groups, and a rebuilt host its variables', () => {
  const files = clusterFiles();
  files['hosts.ini'] += '\n[gpu]\nw1\nw2\n';
  files['host_vars/w2.yml'] = '# rack 7\nnode_labels: { rack: "7" }\n';
  const after = finalInventory(
    [replace('w1', 'w4'), replace('w2', 'w2', { vars: { ip: '203.0.113.2' } })],
    { files },
  );
  expect(after.members.get('gpu').toSorted()).toEqual(['w2', 'w4']);
  expect(hostVariables(after, 'w2').get('ip')).toBe('203.0.113.2');
  expect(after.source.files.find(({ path }) => path === 'host_vars/w2.yml').text).toContain(
    '# rack 7',
  );
});

test('a password reaches the inventory but not the plan', () => {
  const vars = {
    ...connection('w4'),
    ansible_password: 'hunter2',
    token: { __ansible_vault: '$ANSIBLE_VAULT;1.1;AES256\n3030\n' },
  };
  const { plan, finalInventory: after } = buildPlan(
    requestFor({ operations: [add('w4', ['worker'], { vars })] }),
  );
  expect(JSON.stringify(plan)).not.toContain('hunter2');
  expect(hostVariables(after, 'w4').get('ansible_password')).toBe('hunter2');
  expect(hostVariables(after, 'w4').get('token')).toBeInstanceOf(VaultText);
});

test('a password in the author’s own command stays as typed, with a finding', () => {
  const plan = planFor({ steps: [{ run: 'x --password=hunter2' }] });
  expect(plan.steps[0].command).toBe('x --password=hunter2');
  expect(findingsOf(plan, 'typed-secret')).toHaveLength(1);
  expect(JSON.stringify(plan.findings)).not.toContain('hunter2');
});

test('the preview is optional, comes before the join and changes nothing', () => {
  const plan = planFor({ operations: [add('w4')], preview: true });
  expect(playbookRuns(plan).slice(1)).toEqual([
    'scale.yml --limit=w4 --check --diff',
    'scale.yml --limit=w4',
  ]);
  expect(plan.steps.find(({ id }) => id === 'preview').optional).toBe(true);
  expect(plan.verdict).toBe('ready');
});

test('a playbook step tells its plays, its hosts and its delegates', () => {
  const { effects } = planFor([add('w4')]).steps.find(({ id }) => id === 'join:w4');
  expect(effects).toMatchObject({ touches: { names: ['w4'] }, delegates: ['cp1'], restarts: [] });
  expect(effects.plays.find(({ name }) => name.startsWith('Upload')).hosts.count).toBe(0);
});

test('an estimate can be adjusted', () => {
  const plan = planFor({ operations: [add('w4')], estimates: { 'join:w4': 45 } });
  expect(plan.steps.find(({ id }) => id === 'join:w4').estimatedMinutes).toBe(45);
});

test.each([
  [{ operations: [remove('w1'), replace('w1', 'w4')] }, /already leaves/],
  [
    { operations: [add('w4', ['worker'], { vars: { ip: '198.51.100.400' } })] },
    /is not an IP address/,
  ],
  [{ operations: [add('w4')], unreachable: ['w9'] }, /w9 is not a cluster host/],
  [
    { operations: [add('cp4', STACKED, { groups: ['kube_node'] })] },
    /would also give cp4 the role worker/,
  ],
  [{ operations: [add('w4')], steps: [{ generated: 'gone' }] }, /no step "gone"/],
])('%j is unusable input', (change, cause) => {
  expect(() => planFor(change)).toThrow(cause);
});
