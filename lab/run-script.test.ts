import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { consoleCluster } from '@/test/console/machines';
import { hosts, playbook, replace } from '@/test/plans';
import { bundleRequest, openController } from '@/test/runner/controller';
import { needProgram } from './support/programs';

const OWN_STEPS = [
  { run: `${playbook('playbooks/facts.yml').run} | tee /tmp/facts.log` },
  { run: 'kubectl drain w3 --ignore-daemonsets', on: 'cp1' },
  playbook('remove-node.yml -e node=w3'),
  { run: 'kubectl get nodes', on: 'cp1' },
  hosts({ workers: ['w1', 'w2'] }),
];

const MIRRORED = { dl_k8s_io_url: 'http://mirror.test', kube_image_repo: 'mirror.test' };

test.for([
  ['a generated plan', { operations: [replace('cp1', 'cp4')], unreachable: ['cp1'] }],
  ['an author’s steps', { steps: OWN_STEPS }],
  ['a worker with no SSH', [replace('w1', 'w4')], 'node.sh', consoleCluster({ vars: MIRRORED })],
])('ShellCheck finds nothing for %s', ([, change, script = 'run.sh', files], context) => {
  const shellcheck = needProgram(context, 'shellcheck');
  const controller = openController(context);
  controller.receive(bundleRequest(change, files));
  const { stdout, status } = spawnSync(shellcheck, [controller.at(`bundle/${script}`)], {
    encoding: 'utf8',
  });
  expect(stdout).toBe('');
  expect(status).toBe(0);
});
