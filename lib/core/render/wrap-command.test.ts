import { expect, test } from 'vitest';
import { needsItsSpacing, wrapCommand } from './wrap-command';

test.each([
  ['an indented here-document', 'cat <<EOF\na:\n  b: 1\nEOF', true],
  ['an empty line in a here-document', 'cat <<EOF\na\n\nb\nEOF', true],
  ['a flat here-document', 'cat <<EOF\na\nb\nEOF\n', false],
  ['two spaces in quotes', "echo 'abc  hosts.ini' | sha256sum -c", true],
  ['an indented line in quotes', 'python3 -c "if x:\n y()"', true],
  ['a tab in quotes', "cut -d'\t' -f2", true],
  ['words parted only by an indent', 'kubectl get\\\n  nodes', true],
  ['an ordinary continuation', 'kubectl get \\\n  nodes', false],
  ['an indent between quoted words', "echo 'a' &&\n  echo 'b'", false],
  ['an apostrophe in a comment', "# the host's name\nfor a in b; do\n  echo 'c'\ndone", false],
])('spacing that a PDF would lose: %s', (_, command, needs) => {
  expect(needsItsSpacing(command)).toBe(needs);
});

test('a line after && moves up where it fits, but never inside quotes', () => {
  expect(wrapCommand('true &&\n  echo done', 40)).toBe('true && echo done');
  expect(wrapCommand("echo 'a &&\nb'", 40)).toBe("echo 'a &&\nb'");
});

test('an option stays on the line of its value', () => {
  expect(wrapCommand('ansible-playbook cluster.yml -e node=w1', 36)).toBe(
    'ansible-playbook cluster.yml \\\n-e node=w1',
  );
});

test('a limit of 50,000 hosts is wrapped whole', () => {
  const command = `ansible-playbook --limit=${Array.from({ length: 50_000 }, (_, n) => `n${n}`)}`;
  const wrapped = wrapCommand(command, 80);
  expect(wrapped.split('\n').filter(({ length }) => length > 80)).toEqual([]);
  expect(wrapped.replaceAll('\\\n', '') === command).toBe(true);
});
