import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { collectScript } from '@/lib/core/evidence';
import { remove, requestFor } from '@/test/plans';
import { needProgram } from './support/programs';

test.for([
  {},
  { etcd: ['e1', 'e2', 'e3'], vars: { etcd_events_cluster_enabled: true } },
  { vars: { etcd_deployment_type: 'kubeadm', kube_config_dir: "/etc/k8s & co/it's" } },
])('ShellCheck finds nothing in the collect script for %j', (cluster, context) => {
  const input = collectScript(requestFor({ operations: [remove('w1')] }, cluster));
  // Functions that `run` calls by name look unused.
  const options = ['--shell=sh', '--exclude=SC2317,SC2329', '-'];
  const result = spawnSync(needProgram(context, 'shellcheck'), options, {
    input,
    encoding: 'utf8',
  });
  expect(result).toMatchObject({ stdout: '', status: 0 });
});
