import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { MADE_BY_KUBESPRAY, siteOf, TOKEN } from '@/test/console/machines';
import { add, remove } from '@/test/plans';
import { readJournal } from '../../run/journal';

const JOIN = 'join w4 --like w1';
const lastLine = ({ output }) => output.trimEnd().split('\n').at(-1);

function withCopy(ofModel = {}) {
  const machine = siteOf([add('w4')]);
  const w1 = machine('w1', { ...MADE_BY_KUBESPRAY, ...ofModel }, 'curl\nsocat\nvim\n');
  expect(lastLine(w1.run('copy w1'))).toBe('The copy is /root/w1.copy');
  expect(w1.read('../calls')).toBe('');
  const copy = w1.read('root/w1.copy');
  return { copy, w4: machine('w4', { 'root/w1.copy': copy }) };
}

describe('a join', () => {
  test('resumes, makes the worker like its model, and then changes nothing', () => {
    const { w4, copy } = withCopy();
    w4.write({ 'root/w1.copy': Buffer.from(`\ufeff${copy.replaceAll('\n', '\r\n')}`, 'utf16le') });
    expect(lastLine(w4.run(JOIN))).toBe('error: no token was given');
    const joined = w4.run(JOIN, `mistyped\n${TOKEN.replace('a', 'b')}\n${TOKEN}\n`);
    expect(lastLine(joined), joined.output).toBe('w4 has joined');

    const own = (text) => text.replace('100.1', '100.4').replace('=w1', '=w4');
    const { 'etc/kubernetes/ssl/ca.crt': byKubeadm, ...wanted } = MADE_BY_KUBESPRAY;
    for (const [path, text] of Object.entries(wanted))
      expect(w4.read(path), path).toBe(path.endsWith('loopback') ? null : own(text));
    expect(w4.read('usr/local/bin/containerd-rootless.sh')).toBe(null);
    expect(w4.read('etc/fstab')).toBe('/dev/a / ext4 defaults 0 1\n');
    expect(w4.read('proc/sys/kernel/panic')).toBe('10\n');
    expect(w4.read('etc/sysctl.d/99-sysctl.conf')).toContain('net.ipv4.ip_forward=1\n');
    const calls = w4.read('../calls');
    for (const once of [
      'install socat\n',
      'swapoff',
      'modprobe ip_vs\n',
      'restart containerd',
      'kubeadm join',
    ])
      expect(calls.split(once), once).toHaveLength(2);

    expect(w4.run(JOIN).output).toContain('Changes: 0.');
    expect(w4.read('../calls')).toBe(calls);
    const { reports } = readJournal(w4.read('root/w4.journal.jsonl'));
    expect(reports.map(({ exitCode }) => exitCode).join()).toBe(',1,,0,,0');
    expect(reports[3]).toMatchObject({ step: 'console-join:w4', output: joined.output });
    expect(joined.output + calls).not.toContain(TOKEN);
    expect(spawnSync('grep', ['-rF', TOKEN, w4.root]).status).toBe(1);
  });

  test.each([
    ['another machine', { '../addresses': 'inet 198.51.100.40/24' }, 'this is not w4'],
    ['a control plane', { 'etc/etcd.env': '' }, 'is a control plane or an etcd member'],
    ['a former Node', { 'var/lib/kubelet/config.yaml': '' }, 'has been a Node before'],
    ['another system', { 'etc/os-release': 'ID=rocky\nVERSION_ID=9.4' }, 'this machine rocky 9'],
    ['a copy cut short', { 'root/w1.copy': 'H4sIAAAA' }, 'damaged or cut short'],
    [
      'another kubelet',
      { '../downloads/kubelet': 'older' },
      'not the /usr/local/bin/kubelet of w1',
    ],
    ['a mirror that is not named', { '../../mirror/mirror.json': '{}' }, 'not the mirror that'],
    [
      'a stale proxy',
      {},
      'lists 192.0.2.9:6443',
      { 'etc/nginx/nginx.conf': 'server 192.0.2.9:6443;' },
    ],
  ])('stops at %s, before any change', (_, files, words, ofModel = {}) => {
    const { w4 } = withCopy(ofModel);
    w4.write(files);
    const refused = w4.run(JOIN, `${TOKEN}\n`);
    expect([refused.status, lastLine(refused)]).toEqual([1, expect.stringContaining(words)]);
    expect(refused.output + w4.read('../calls')).not.toMatch(/changed:|systemctl/);
  });
});

test('a leave deletes nothing while a volume is mounted, and only the plan’s host leaves', () => {
  const machine = siteOf([remove('w1')]);
  const data = 'var/lib/kubelet/pods/a/volume/data';
  const w1 = machine('w1', { ...MADE_BY_KUBESPRAY, [data]: 'kept', '../enabled-kubelet': '' });
  expect(w1.run('leave w2')).toMatchObject({
    status: 2,
    output: expect.stringContaining('leave w1'),
  });
  w1.write({ 'proc/mounts': `nfs ${w1.root}/var/lib/kubelet/pods/a/volume nfs rw 0 0\n` });
  w1.write({ '../busy': '' });
  expect(lastLine(w1.run('leave w1'))).toContain('still mounted, so nothing is deleted');
  expect(w1.read(data)).toBe('kept');

  spawnSync('rm', [`${w1.root}/../busy`]);
  expect(lastLine(w1.run('leave w1'))).toBe('w1 is wiped');
  expect([data, 'etc/kubernetes/kubelet.conf', '../enabled-kubelet'].map(w1.read)).toEqual([
    null,
    null,
    null,
  ]);
  expect(w1.run('leave w1').output).toContain('Changes: 0.');
});
