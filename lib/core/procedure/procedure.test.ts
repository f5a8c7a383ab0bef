import { expect, test } from 'vitest';
import { CONTROL_PLANES, hostsIni, requestFor, remove, WORKERS } from '@/test/plans';
import { checkProcedure } from './index';
import { splitPasted } from './split';

const { change, ...cluster } = requestFor({ operations: [remove('w1')] });
const commandsOf = (text) => splitPasted(text).commands.map(({ text }) => text);

test.each([
  ['comments and fences', '```sh\n# first\nkubectl get nodes\n\n```', ['kubectl get nodes']],
  [
    'prompts and output',
    '$ kubectl get nodes\nNAME STATUS\n(venv) ops@jump:~/kubespray$ ls',
    ['kubectl get nodes', 'ls'],
  ],
  [
    'root prompts',
    '# kubectl get nodes\n# kubectl drain w1',
    ['kubectl get nodes', 'kubectl drain w1'],
  ],
  ['a command commented out', '# kubectl drain w1\nkubectl get nodes', ['kubectl get nodes']],
  ['a command that lost its prompt', '$ ls\nkubectl drain w1', ['ls', 'kubectl drain w1']],
  ['continuation lines', '$ kubectl drain \\\r\n>   w1\r\n', ['kubectl drain \\\n  w1']],
  [
    'a quote over two lines',
    `ansible-playbook -e '{"a":\n1}'\nls`,
    [`ansible-playbook -e '{"a":\n1}'`, 'ls'],
  ],
  [
    'a loop',
    'for h in a b; do\n  kubectl drain $h\ndone\nls',
    ['for h in a b; do\n  kubectl drain $h\ndone', 'ls'],
  ],
  [
    'prose with an apostrophe',
    "Don't skip this\nkubectl get nodes",
    ["Don't skip this", 'kubectl get nodes'],
  ],
  ['colour codes', '\u001b[32m[root@cp1 ~]#\u001b[0m ls', ['ls']],
])('pasted text with %s', (_, text, expected) => {
  expect(commandsOf(text)).toEqual(expected);
});

test('the faulty line is marked, and the right plan for the same end is offered', () => {
  const parts = [
    { hosts: hostsIni({ workers: [...WORKERS, 'w4'] }) },
    {
      shell:
        '# scale out\n$ cd kubespray\n$ ansible-playbook -i hosts.ini -b scale.yml \\\n    -l w4',
    },
  ];
  const { marks, plan, suggestion } = checkProcedure({ ...cluster, parts });
  const faulty = marks.filter(({ findings }) => findings.length > 0);
  expect(faulty).toMatchObject([
    { part: 1, firstLine: 3, lastLine: 4, findings: [plan.findings[0].id] },
  ]);
  expect(plan.findings[0].rule).toBe('facts-before-limit');
  expect(suggestion.plan.verdict).toBe('ready');
  expect(suggestion.plan.topology.after).toEqual(plan.topology.after);
});

test('a swap in the inventory is offered as a replacement', () => {
  const parts = [
    { shell: 'kubectl delete node cp3' },
    { hosts: hostsIni({ controlPlanes: ['cp1', 'cp2', 'cp4'] }) },
  ];
  const { plan, suggestion } = checkProcedure({ ...cluster, parts });
  expect(plan.verdict).toBe('blocked');
  expect(suggestion.change.operations).toMatchObject([
    { replace: { host: 'cp3', with: 'cp4', vars: { ip: '192.0.2.14' } } },
  ]);
  expect(suggestion.plan.topology.before.etcd).toEqual(CONTROL_PLANES);
});

test('a prompt says on which host a command runs', () => {
  const { plan } = checkProcedure({
    ...cluster,
    parts: [{ shell: 'root@cp2:~# systemctl stop etcd\nroot@cp3:~# systemctl stop etcd' }],
  });
  expect(plan.findings[0]).toMatchObject({ rule: 'etcd-quorum', step: 'own:2' });
});

test('text with no command is refused', () => {
  expect(() => checkProcedure({ ...cluster, parts: [{ shell: '# nothing yet' }] })).toThrow(
    /No command/,
  );
});
