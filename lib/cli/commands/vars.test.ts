import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { InputError } from '@/lib/core/model';
import { sourceFrom } from '@/test/inventory';
import { scratchFolder, writeSource } from '@/test/inventory-on-disk';
import { SMALL_CLUSTER } from '@/test/variables';
import { registerVars } from './vars';

function vars(...words: string[]): string {
  const folder = scratchFolder();
  const files = {
    'hosts.ini': SMALL_CLUSTER,
    'group_vars/k8s_cluster.yml': 'kube_config_dir: /srv/k8s',
    'extra.yml': 'x: [1]',
  };
  const program = new Command().exitOverride();
  registerVars(program);
  const hostsFile = writeSource(folder, sourceFrom(files));
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    const args = words.map((word) => word.replace(/^@(.*)/, (_, file) => `@${join(folder, file)}`));
    program.parse(['vars', hostsFile, '--kubespray', 'v2.30.0', ...args], { from: 'user' });
    return write.mock.calls.join('');
  } finally {
    write.mockRestore();
  }
}

test('it prints the value, its line, what it overrode and where ansible-inventory differs', () => {
  expect(vars('w1', 'kube_config_dir')).toMatchInlineSnapshot(`
    "kube_config_dir = "/srv/k8s"
      from       group_vars/k8s_cluster.yml:1 (group variable of k8s_cluster)
      overrides  "/etc/kubernetes" from roles/kubespray_defaults/defaults/main/main.yml:180 (Kubespray's default)
      note       w1 joins k8s_cluster only while a playbook runs, so ansible-inventory does not show this variable.
    "
  `);
});

test('-e wins, the last one first, also from a file', () => {
  expect(
    JSON.parse(
      vars(
        'w1',
        'kube_cert_dir',
        '-e',
        'kube_config_dir=/a',
        '-e',
        '{kube_config_dir: /b}',
        '--json',
      ),
    ),
  ).toMatchObject({
    known: true,
    value: '/b/ssl',
    source: { layer: 'role-defaults', file: 'roles/kubespray_defaults/defaults/main/main.yml' },
    overridden: [],
  });
  expect(JSON.parse(vars('w1', 'x', '-e', '@extra.yml', '--json')).value).toEqual([1]);
});

test('it tells undefined from unknown', () => {
  expect(vars('w1', 'made_up')).toBe('made_up is not defined for w1.\n');
  expect(vars('w1', 'image_arch')).toMatch(/^image_arch is unknown: /);
});

test.each(
  [
    ['w9', 'x'],
    ['w1', 'x', '-e', 'w3'],
    ['w1', 'x', '-e', '@absent.yml'],
    ['w1', 'x', '--treat-as', 'v9'],
  ].map((words) => [words]),
)('%j is refused', (words) => {
  expect(() => vars(...words)).toThrow(InputError);
});
