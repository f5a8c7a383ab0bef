import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  blockingRules,
  CONTROL_PLANES,
  findingsOf,
  hostsIni,
  requestFor,
  remove,
  WORKERS,
} from '@/test/plans';
import { changeSchema, noMovesText } from '../../model';
import { checkProcedure } from './index';

const { change, ...cluster } = requestFor({ operations: [remove('w1')] });
const check = (...lines) => checkProcedure({ ...cluster, parts: [{ shell: lines.join('\n') }] });
const placesOf = ({ change }) => change.steps.map(({ run, on = 'controller' }) => `${on}: ${run}`);
const STOP = 'systemctl stop etcd';
const ANSIBLE = 'ansible-playbook -i inventory/prod/hosts.ini -b';

test('the faulty line is marked, and the right plan for the same end is offered', () => {
  const parts = [
    { hosts: hostsIni({ workers: [...WORKERS, 'w4'] }) },
    {
      shell:
        '# scale out\n$ cd kubespray\n$ ansible-playbook -i inventory/prod/hosts.ini -b scale.yml \\\n    -l w4\n$ kubectl get nodes',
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

test.each([
  [[`root@cp2:~# ${STOP}`, `root@cp3:~# ${STOP}`]],
  [[`cp2:~ # ${STOP}`, `[root@cp3.example.com ~]# ${STOP}`]],
  [[`# ssh cp2 ${STOP}`, `# ssh cp3 ${STOP}`]],
  [['$ kubectl get nodes', `ssh cp2 ${STOP}`, `ssh cp3 ${STOP}`]],
  [[`\`ssh cp2 ${STOP}\``, `\`\`\`ssh cp3 ${STOP}\`\`\``]],
  [[`[deploy@bastion kubespray (main)]$ ssh cp2 ${STOP}`, `cp1:~ # ssh cp3 ${STOP}`]],
  [[`for h in cp2 cp3; do ssh $h sudo ${STOP}; done`]],
  [['for h in cp2 cp3', 'do', `  ssh "$h" ${STOP}`, 'done']],
  [['ssh cp2', 'sudo -i', STOP, 'exit', 'exit', 'ssh root@192.0.2.13', STOP, 'exit']],
  [['ops@jump:~$ ssh cp2', `root@ip-10-0-0-2:~# ${STOP}`, `ops@jump:~$ ssh cp3 ${STOP}`]],
  [['if all is well, go on', `ssh cp2 ${STOP}`, `ssh cp3 ${STOP}`]],
])('%j loses the quorum', (lines) => {
  expect(blockingRules(check(...lines).plan)).toContain('etcd-quorum');
});

test.each([
  [['# kubectl delete node w3 only if it never comes back']],
  [['# kubectl get nodes', '# kubectl delete node w3 only if it never comes back']],
  [['kubectl get nodes', '# kubectl delete node w3']],
  [['kubectl get nodes', `# ${ANSIBLE} \\`, '#   remove-node.yml -e node=w3']],
  [['kubectl get nodes', 'If it stays away, run `kubectl delete node w3`']],
])('the last command of %j is asked about, and not run', (lines) => {
  const { plan, marks } = check(...lines);
  expect(plan.steps.at(-1).command).toMatch(/^(# .*\n?)+$/);
  expect([plan.verdict, plan.hosts.leaving]).toEqual(['needs-acknowledgement', []]);
  expect(marks.at(-1)).toMatchObject({ isQuestion: true, findings: [plan.findings[0].id] });
  expect(noMovesText(plan)).toBe('Quorate could not check 1 step.');
});

test('a snapshot that is only asked about is no snapshot', () => {
  const { plan } = check(
    '# etcdctl snapshot save /root/backup.db',
    `${ANSIBLE} remove-node.yml -e node=cp3`,
  );
  expect(findingsOf(plan, 'missing-precaution')[0].message).toContain('snapshot');
});

test('options that an earlier line sets are followed', () => {
  const { plan } = check(
    'OPTS="-i inventory/prod/hosts.ini -b"',
    'ansible-playbook $OPTS remove-node.yml -e node=w3',
  );
  expect([plan.hosts.leaving, findingsOf(plan, 'unknown-command')]).toEqual([['w3'], []]);
  expect(plan.steps[1].command).toBe('ansible-playbook $OPTS remove-node.yml -e node=w3');
});

test('a variable does not follow through ssh', () => {
  const { plan } = check('NODE=w3', 'ssh cp1', 'kubectl delete node $NODE');
  expect([plan.hosts.leaving, findingsOf(plan, 'unknown-command').length]).toEqual([[], 1]);
});

test('braces are left as typed', () => {
  const command = `${ANSIBLE} scale.yml --limit=w{01,02}`;
  const { plan } = check(command);
  expect(plan.steps[0].command).toBe(command);
  expect(findingsOf(plan, 'unknown-command')[0].message).toContain('braces');
});

test('the machine that runs Ansible is the controller, and no other stranger is', () => {
  const facts = `${ANSIBLE} playbooks/facts.yml`;
  expect(placesOf(check('ssh jump', 'cd kubespray', facts, 'ssh db1', 'rm -r /data'))).toEqual([
    'controller: cd kubespray',
    `controller: ${facts}`,
    'db1: rm -r /data',
  ]);
  expect(placesOf(check('cp1:~ # cd kubespray', `cp1:~ # ${facts}`, `cp1:~ # ${STOP}`))).toEqual([
    'controller: cd kubespray',
    `controller: ${facts}`,
    `cp1: ${STOP}`,
  ]);
});

test('a prompt may name a host that the procedure adds', () => {
  const parts = [{ hosts: hostsIni({ workers: [...WORKERS, 'w4'] }) }, { shell: 'root@w4:~# ls' }];
  expect(checkProcedure({ ...cluster, parts }).change.steps[1].on).toBe('w4');
});

test('comments and output are kept as the notes of their steps', () => {
  const { plan, passedOver } = check(
    '# First pass: drain w1',
    'Tell the shop team.',
    '$ kubectl drain w1',
    'node/w1 drained',
    `$ ${ANSIBLE} playbooks/facts.yml # takes a minute`,
    '# That was all',
  );
  expect(plan.steps.map(({ why }) => why)).toEqual([
    'First pass: drain w1\nTell the shop team.\nIt printed:\nnode/w1 drained',
    'takes a minute\nAfter it:\nThat was all',
  ]);
  expect(passedOver.map(({ line, as }) => `${line} ${as}`)).toEqual([
    '1 note',
    '2 note',
    '4 output',
    '6 note',
  ]);
});

test('what does not fit in a note is marked', () => {
  const { change, passedOver } = check(`# ${'Long. '.repeat(400)}`, '# Short.', 'ls');
  expect(changeSchema.parse(change).steps[0].why).toBe('Short.');
  expect(passedOver.map(({ as }) => as)).toEqual(['too-long', 'note']);
});

test('a sentence that asks for a reinstall is a step for a person', () => {
  expect(check('ls', 'Reinstall cp3 and start it').plan.steps[1].kind).toBe('manual');
});

test('every line becomes a step, a note or a finding, and no harm is ever Ready', () => {
  const harmful = [`ssh cp2 ${STOP}`, 'kubectl delete node w3', 'rm -rf /var/lib/etcd', './x.sh'];
  const harmless = ['kubectl get nodes', 'Wait a while.', 'if it hangs, wait', "echo don't"];
  const leads = ['', '$ ', '# ', '#', '  ', '- ', 'cp1:~ # ', '[a@b c (main)]$ ', 'λ ', 'Run '];
  const line = fc
    .tuple(fc.constantFrom(...harmful, ...harmless), fc.constantFrom(...leads), fc.boolean())
    .map(([text, lead, isFenced]) => ({ text, written: lead + (isFenced ? `\`${text}\`` : text) }));
  const property = fc.property(fc.array(line, { minLength: 1, maxLength: 6 }), (lines) => {
    const { plan, marks, passedOver } = check(...lines.map(({ written }) => written), 'ls');
    const notes = plan.steps.map(({ why }) => why).join('\n');
    for (const [index, { text }] of lines.entries()) {
      const mark = marks.find(({ firstLine }) => firstLine === index + 1);
      const step = plan.steps.find(({ id }) => id === mark?.step);
      expect(step?.command ?? notes).toContain(text);
      expect(passedOver.some((one) => one.line === index + 1)).toBe(!step);
      if (!harmful.includes(text)) continue;
      expect(step).toBeDefined();
      expect(plan.verdict).not.toBe('ready');
    }
  });
  fc.assert(property, { seed: 13, numRuns: 200 });
});

test('text with no command is refused', () => {
  expect(() => checkProcedure({ ...cluster, parts: [{ shell: '# nothing yet' }] })).toThrow(
    /No command/,
  );
});
