import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitPasted } from './split';

const piecesOf = (text) => splitPasted([text])[0];

/** `kind@machine text` for each piece but the markup. */
const read = (text) =>
  piecesOf(text)
    .filter(({ is }) => is !== 'markup')
    .map(({ is, machine, text }) => `${is}${machine ? `@${machine.name}` : ''} ${text}`);

const STOP = 'systemctl stop etcd';

test.each([
  ['$ ', undefined],
  ['% ', undefined],
  ['❯ ', undefined],
  ['# ', undefined],
  ['(venv) $ ', undefined],
  ['(venv) # ', undefined],
  ['bash-5.1# ', undefined],
  ['~/kubespray (main) $ ', undefined],
  ['➜  kubespray git:(main) ✗ ', undefined],
  ['[deploy@bastion kubespray (main)]$ ', 'bastion'],
  ['[deploy@bastion kubespray] (main) $ ', 'bastion'],
  ['(.venv) [deploy@bastion ~]$ ', 'bastion'],
  ['(venv) (prod:default) ops@jump:~/kubespray (main)$ ', 'jump'],
  ['[03:12:09] ops@jump:~$ ', 'jump'],
  ['ops@laptop kubespray % ', 'laptop'],
  ['laptop:kubespray ops$ ', 'laptop'],
  ['root@cp2:~# ', 'cp2'],
  ['root@cp2:~#', 'cp2'],
  ['[root@cp2 manifests]# ', 'cp2'],
  ['\u001b[32m[root@cp2 ~]#\u001b[0m ', 'cp2'],
  ['cp1:~ # ', 'cp1'],
  ['cp1:/etc/kubernetes # ', 'cp1'],
  ['core@cp1 ~ $ ', 'cp1'],
  ['cp1 ~ # ', 'cp1'],
  ['cp1# ', 'cp1'],
  ['master$ ', 'master'],
])('%j is a prompt', (prompt, host) => {
  const [piece] = piecesOf(`${prompt}${STOP}`);
  expect([piece.is, piece.text, piece.machine?.name]).toEqual(['command', STOP, host]);
});

test.each([
  'reboot # and wait',
  'cd / # top',
  'ssh root@cp2 uptime # is it up',
  'python3 # shell',
  'kubectl drain w1 # first',
])('%j has no prompt', (line) => {
  expect(read(line)).toEqual([`command ${line}`]);
});

test.each([
  `\`${STOP}\``,
  `\`\`\`${STOP}\`\`\``,
  `\`\`\`${STOP}\n\`\`\``,
  `\`\`\`\n${STOP}\`\`\``,
  `\`\`\`bash\n${STOP}\n\`\`\``,
  `~~~ sh\n  ${STOP}\n~~~`,
  `{code:bash}\n${STOP}\n{code}`,
  `1. \`$ ${STOP}\``,
  `- ${STOP}`,
  `> ${STOP}`,
  `\ufeff${STOP.replace(' ', '\u00a0')}\r\n`,
])('%j is that command', (text) => {
  expect(read(text)).toEqual([`command ${STOP}`]);
});

test.each([
  'kubectl drain w1',
  'ssh cp2 systemctl stop etcd',
  'rm -rf /var/lib/etcd',
  'sudo reboot',
  'reboot',
  './cleanup.sh',
  'frobnicate --all',
  'NODE=w1',
  '$KUBECTL drain w1',
  '"$KUBECTL" drain w1',
  'echo w9 >> inventory/prod/hosts.ini',
  '(cd /etc && rm etcd.env)',
  'for h in w1 w2; do kubectl drain $h; done',
])('%s is a command among prompted ones too', (line) => {
  expect(read(`$ ls\n${line}\n$ ls`)[1]).toBe(`command ${line}`);
});

test.each([
  'NAME   STATUS   ROLES   AGE',
  'cp1    Ready    control-plane   10d   v1.34.3',
  'node/w1 cordoned',
  'node/w1 already cordoned',
  'evicting pod shop/web-0',
  'node "w1" deleted',
  '+------------------+---------+',
  '| 8e9e05c52164694d | started | etcd1 | https://192.0.2.11:2380 |',
  '8e9e05c52164694d, started, etcd1, https://192.0.2.11:2380, false',
  'https://192.0.2.11:2379 is healthy: successfully committed proposal: took = 9ms',
  'TASK [kubernetes/node : Copy kubectl binary from /tmp/releases] ****',
  'changed: [w4]',
  'w4                         : ok=9 changed=0 unreachable=0 failed=0',
  'cp1 | SUCCESS => {',
  'active',
  '  % Total    % Received % Xferd',
])('%s is output', (line) => {
  expect(piecesOf(`$ ls\n${line}`).map(({ is }) => is)).toEqual(['command', 'output']);
});

test.each([
  '# kubectl delete node w05 only if it never comes back',
  '# kubectl delete node w05',
  '#kubectl delete node w05',
  '# ssh cp2 systemctl stop etcd',
  '# reboot',
  '# $ kubectl delete node w05',
  '# `kubectl delete node w05`',
  '# ./cleanup.sh',
  'kubectl delete node w05 only if it never comes back',
  'If it hangs, run `kubectl delete node w05`.',
  'if it hangs run kubectl delete node w05',
  'On cp2: systemctl stop etcd',
  'Kubectl delete node w05',
  '| 3 | kubectl drain w1 | ops |',
  '<<odd prompt>> kubectl drain w1',
  '--limit=w4',
  '> /etc/etcd.env',
  'frobnicate cp1',
  'etcd-tool stop on cp3',
])('%s may be a command or not, so it is asked about', (line) => {
  expect(piecesOf(`$ ls\n${line}`).map(({ is }) => is)).toEqual(['command', 'question']);
});

test.each([
  '# Scale out',
  '# drain w1',
  '# set variables',
  '## Step 2: the workers',
  '# First pass: drain w1',
  '# then use kubectl drain on each',
  "Don't skip this",
  'Make sure kubectl works.',
  'wait for the pods to move',
  'if the drain hangs, wait',
  'for each worker do the same',
  'while this runs, watch the dashboard',
  'Check with `kubectl get nodes -o wide`.',
  'Reboot the host:',
  '**Warning**: this takes long',
  'Дождитесь окончания',
])('%s is a note, and takes no line with it', (line) => {
  const pieces = piecesOf(`${line}\nkubectl drain w1\nif true; then ls; fi`);
  expect(pieces.map(({ is }) => is)).toEqual(['note', 'command', 'command']);
});

test.each([
  ['a backslash', '$ kubectl drain \\\r\n>   w1', 'kubectl drain \\\n  w1'],
  ['a backslash at root’s prompt', '# kubectl drain \\\n  w1', 'kubectl drain \\\n  w1'],
  ['a pipe', 'kubectl get nodes |\n  grep w1', 'kubectl get nodes |\n  grep w1'],
  ['a quote', `ansible-playbook -e '{"a":\n1}'`, `ansible-playbook -e '{"a":\n1}'`],
  ['a loop', 'for h in a b\ndo\n\n  ls $h\ndone', 'for h in a b\ndo\n\n  ls $h\ndone'],
  ['a typed loop', '$ for h in a; do\n> ls $h\n> done', 'for h in a; do\nls $h\ndone'],
  ['a condition', 'if true; then\n  ls\nfi', 'if true; then\n  ls\nfi'],
  ['a here-document', "cat <<'EOF'\n# it's\nEOF", "cat <<'EOF'\n# it's\nEOF"],
])('%s carries a command on, and no further', (_, text, command) => {
  const next = text.startsWith('#') ? '# ls' : 'ls';
  expect(read(`${text}\n${next}`)).toEqual([`command ${command}`, 'command ls']);
});

test.each([
  "echo don't",
  'echo "never closed',
  'cat <<EOF',
  'for h in w1 w2; do',
  'if true; then',
  'echo $(date',
])('%s never closes, and swallows nothing', (line) => {
  expect(read(`${line}\n${STOP}\necho won't`)[1]).toBe(`command ${STOP}`);
});

test('where # is the only prompt, a sentence after it is still no command', () => {
  const text = `# Stop two\n# ssh cp2 ${STOP}\n# kubectl delete node w05 only if it never comes back`;
  expect(piecesOf(text).map(({ is }) => is)).toEqual(['note', 'command', 'question']);
});

test.each(['(optional)', '- last resort', 'unless it recovers', 'later'])(
  'nor is a command that ends in "%s"',
  (words) => {
    expect(piecesOf(`# ls\n# kubectl delete node w05 ${words}`)[1].is).toBe('question');
  },
);

test('in a script, # is never a prompt', () => {
  expect(read('#!/bin/sh\n# kubectl drain w1')).toEqual(['question kubectl drain w1']);
});

test('how one text writes its commands holds for the next', () => {
  const [, [piece]] = splitPasted(['$ ls', '# kubectl delete node w05']);
  expect(piece.is).toBe('question');
});

const commandsOf = (lines) => read(lines.join('\n')).filter((one) => !one.startsWith('shell'));

test.each([
  [['ssh cp2', 'sudo -i', STOP, 'exit', 'exit', 'ls']],
  [['ssh -i key -p 22 ops@cp2', 'sudo su -', STOP, 'exit', 'logout', 'ls']],
  [['ssh cp2 -l root', STOP, 'exit', 'ls']],
  [['ssh -t cp2 sudo -i', `${STOP}; exit`, 'ls']],
  [['ssh bastion', 'ssh cp2', STOP, 'exit', 'exit', 'ls']],
  [['$ ssh cp2', '$ sudo -i', `# ${STOP}`, '# exit', '$ exit', '$ ls']],
])('%j is followed there and back', (lines) => {
  expect(commandsOf(lines)).toEqual([`command@cp2 ${STOP}`, 'command ls']);
});

test('one exit leaves only root’s shell', () => {
  expect(commandsOf(['ssh cp2', 'sudo -i', 'exit', 'ls'])).toEqual(['command@cp2 ls']);
});

test('the shell’s answer to exit leaves no second shell', () => {
  const lines = ['$ ssh cp2', '$ sudo -i', '# exit', 'logout', '$ ls'];
  expect(commandsOf(lines)).toEqual(['output logout', 'command@cp2 ls']);
});

test('the first prompt again ends a session whose exit was left out', () => {
  expect(commandsOf(['ops@jump:~$ ssh cp2', 'ops@jump:~$ ls', 'pwd'])).toEqual([
    'command@jump ls',
    'command pwd',
  ]);
});

test('after ssh to a host that is not known until it runs, nothing is live', () => {
  const kinds = (text) => piecesOf(text).map(({ is }) => is);
  expect(kinds(`ssh $H\n${STOP}\nexit\nls`)).toEqual(['command', 'question', 'shell', 'command']);
  expect(commandsOf(['H=cp2', 'ssh $H', STOP])[1]).toBe(`command@cp2 ${STOP}`);
});

test('any text is split in a moment, and each line that is not blank is in one piece', () => {
  const shard = fc.oneof(
    fc.constantFrom(...`$ # \` \`\`\` ' " \\ ( ) { | && <<E E if then fi for do done`.split(' ')),
    fc.constantFrom('\n', '\n', '\r\n', ' ', 'root@cp2:~# ', 'ssh cp2', 'exit', STOP),
    fc.string({ maxLength: 6 }),
  );
  const property = fc.property(fc.array(shard, { maxLength: 60, size: 'max' }), (shards) => {
    const text = shards.join('');
    const covered = piecesOf(text).flatMap(({ firstLine, lastLine }) =>
      Array.from({ length: lastLine - firstLine + 1 }, (_, offset) => firstLine + offset),
    );
    const lines = text.split(/\r?\n/);
    const isWritten = (line) => lines[line - 1].trim() !== '';
    expect(covered.filter(isWritten)).toEqual(lines.map((_, at) => at + 1).filter(isWritten));
  });
  fc.assert(property, { seed: 13, numRuns: 1000 });
});

test.each(['a', ' ', 'a ', 'a=b ', '(', '`', '> ', 'a@', '/', 'ssh ', 'a  ', 'if a; then\n'])(
  'a very long text of %j is read to its end',
  (unit) => {
    const text = `${unit.repeat(50_000 / unit.length)}!`;
    expect(splitPasted([text])[0].at(-1).lastLine).toBe(text.split('\n').length);
  },
);
