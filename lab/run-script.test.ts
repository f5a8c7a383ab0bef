import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { hosts, playbook, replace } from '@/test/plans';
import { bundleRequest, fakeCluster, openController } from '@/test/runner/controller';
import { needProgram } from './support/programs';

const OWN_STEPS = [
  { run: `${playbook('playbooks/facts.yml').run} | tee /tmp/facts.log` },
  { run: 'kubectl drain w3 --ignore-daemonsets', on: 'cp1' },
  playbook('remove-node.yml -e node=w3'),
  { run: 'kubectl get nodes', on: 'cp1' },
  hosts({ workers: ['w1', 'w2'] }),
];

test.for([
  ['a generated plan', { operations: [replace('cp1', 'cp4')], unreachable: ['cp1'] }],
  ['an author’s steps', { steps: OWN_STEPS }],
])('ShellCheck finds nothing in run.sh for %s', ([, change], context) => {
  const shellcheck = needProgram(context, 'shellcheck');
  const controller = openController(context);
  controller.receive(bundleRequest(change, fakeCluster()));
  const { stdout, status } = spawnSync(shellcheck, [controller.at('bundle/run.sh')], {
    encoding: 'utf8',
  });
  expect(stdout).toBe('');
  expect(status).toBe(0);
});
