// A profile's commands, run as they stand by real Ansible. The collection is a stand-in that only
// sets and reads a fact, and no host is contacted.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { loadInventory } from '@/lib/cli/read-files';
import { judgeCheck } from '@/lib/core/carry';
import { explainVariable, findRelease } from '@/lib/core/inventory';
import { buildPlan, parseChange } from '@/lib/core/plan';
import { add } from '@/test/plans';
import { HOSTS, repositoryFiles, under } from '@/test/profiles';
import { writeFiles } from '@/test/runner/files';
import { needProgram } from './support/programs';

const play = (task) => JSON.stringify([{ hosts: 'all', gather_facts: false, tasks: [task] }]);
const COLLECTION = under(
  'home/.ansible/collections/ansible_collections/kubernetes_sigs/kubespray',
  {
    'MANIFEST.json': JSON.stringify({
      collection_info: {
        namespace: 'kubernetes_sigs',
        name: 'kubespray',
        version: '2.30.0',
        dependencies: {},
      },
    }),
    'playbooks/facts.yml': play({ set_fact: { seen: '{{ db_password }}', cacheable: true } }),
    'playbooks/scale.yml': play({
      assert: { that: ['hostvars.cp1.seen == "first"', 'node_labels | length == 2'] },
    }),
  },
);

test('a collection with a vault, -e files and merged mappings', (context) => {
  const bin = dirname(needProgram(context, 'ansible-playbook', 'ansible-core'));
  const folder = mkdtempSync(join(tmpdir(), 'quorate-profile-'));
  context.onTestFinished(() => rmSync(folder, { recursive: true }));
  const env = {
    PATH: bin + delimiter + process.env.PATH,
    HOME: join(folder, 'home'),
    LC_ALL: 'C.UTF-8',
  };
  const run = (script) => {
    const { status, stdout } = spawnSync(
      'bash',
      ['-c', `{ ${script}\n} </dev/null 2>&1 | cat; exit "\${PIPESTATUS[0]}"`],
      { cwd: folder, env, encoding: 'utf8' },
    );
    return { exitCode: status, output: stdout };
  };
  const encrypt = (text) => {
    const path = 'inventory/prod/group_vars/all/vault.yml';
    writeFiles(folder, { [path]: text });
    run(`ansible-vault encrypt --vault-password-file ~/pw ${path}`);
  };
  const profile = {
    via: 'collection',
    vaultPasswordFile: '~/pw',
    extraVars: ['site.yml'],
    playbooks: { scale: 'grow.yml' },
  };
  writeFiles(folder, {
    ...repositoryFiles({
      profile,
      beside: {
        'site.yml': 'node_labels: { b: site }',
        'group_vars/all/labels.yml': 'node_labels: { a: all }',
      },
    }),
    ...COLLECTION,
    'ansible.cfg': '[defaults]\nhash_behaviour = merge\n',
    'grow.yml': '- import_playbook: kubernetes_sigs.kubespray.scale',
    'home/pw': 'pw',
  });
  encrypt('db_password: first');

  const { inventory } = loadInventory(join(folder, HOSTS));
  const change = parseChange({ title: 'Add w4', operations: [add('w4')] });
  const { plan, finalInventory } = buildPlan({
    inventory,
    tag: 'v2.30.0',
    inventoryPath: HOSTS,
    change,
  });
  const step = (task) => plan.steps.find((one) => one.task === task);
  const outcome = (task) => {
    const ran = run(step(task).command);
    return judgeCheck(step(task).expectation, ran.output, ran).outcome;
  };
  for (const task of ['kubespray-tag', 'extra-vars', 'ansible-config', 'wrappers', 'hidden-values'])
    expect(outcome(task), task).toBe('pass');
  const labels = explainVariable(inventory, findRelease('v2.30.0'), 'w1', 'node_labels');
  expect(labels.presumed).toEqual({ a: 'all', b: 'site' });

  const hostsFile = finalInventory.source.files.find(({ path }) => path === 'hosts.ini');
  writeFiles(folder, { [HOSTS]: hostsFile.text });
  expect(run(step('join').command).exitCode).not.toBe(0);
  for (const task of ['facts', 'join'])
    expect(run(step(task).command)).toMatchObject({ exitCode: 0 });

  encrypt('etcd_deployment_type: kubeadm');
  expect(outcome('hidden-values')).toBe('fail');
});

test('actionlint accepts the documented workflow', (context) => {
  const [input] = readFileSync('docs/repository.md', 'utf8').match(/(?<=```yaml\n)# \.github[^`]*/);
  const linted = spawnSync(needProgram(context, 'actionlint'), ['-'], { input, encoding: 'utf8' });
  expect(linted).toMatchObject({ status: 0, stdout: '' });
});
