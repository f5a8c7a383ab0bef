import { Float, UnsafeText, VaultText, type Value } from '@/lib/core/model';

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Values that are the same on a host line and in a `:vars` section, before quotes are read. */
export const INI_VALUES = [
  ...words(String.raw`
    1 0 00 007 -5 +3 1_000 0x1F 0o17 0b11 1.0 1.10 .5 5. 1e3 1.2.3 192.0.2.7 2001:db8::1 v1.31.4
    True False None true no ... 1,2 a,b 1, () [] {} [1,2] [a] (1) {1:2} 1-2 1+2 22:22 a=b a#b 노드
    'x' "x" "'1'" '"1"' "1" "" b'x' r'\d' "'a\tb'" "'\x41\u00e9\101'" /usr/bin/python3 --flag
  `),
  '"a b"',
  'a\\ b',
  '"{{ ansible_host }}"',
  `"['a', 'b']"`,
  `"{'zone': 'a', 'n': [1, None, (2, 3.5)]}"`,
  `'{"a": true}'`,
  `"'a' 'b'"`,
  '"-o ProxyCommand=\\"ssh -W %h:%p\\""',
  '5 # a comment',
  '',
];

/** `\n` is followed by the indentation of the key. */
export const YAML_VALUES = [
  ...words(String.raw`
    1 0 007 09 -5 +3 1_000 0x1F 0o17 0b11 1.0 1.10 .5 +.5 5. 1e3 1.0e3 1.0e+3 1.2.3 192.0.2.7 .inf
    22:22 0:30 1:30.5 2001:db8::1 yes No ON off y n true tRue null ~ Null nil 2024-01-02 2024-1-2
    2024-01-02T03:04:05Z 2024-1-2t3:04:05.250-5 a#b a:b -a ?a :a '' 'it''s' "a\tb\u00e9\x41" ノード
    [] {} [1,a,[b]] [a:b] [a,] {a} {"a":1} http://example.com:80/a?b=c#d "{{x}}" a,b a]
  `),
  '',
  'two words # a comment',
  '{a: 1, b: [yes, "no"], c: }',
  '[a: 1, ? b]',
  '!!str 1',
  '!!int "7"',
  '!!float 2',
  '!unsafe "{{ raw }}"',
  '!unsafe [a, 1, {b: c}]',
  '!vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  6162',
  '|\n  one\n\n    two # kept\n  three',
  '|-\n  one\n',
  '|2\n     deep\n  shallow',
  '>\n  one\n  two\n\n  three\n    four\n  five',
  '>-\n\n  one\n  two',
  'plain\n  goes on\n\n  and on',
  '"quoted\ngoes on \\\n  and on"',
  "'single\n\n  lines'",
  '[\na,\n  b # a comment\n]',
  '\n- a\n- - b\n  - c\n-\n- k: v\n  l: w',
  '\n  - {k: v}\n  # a comment\n  - "x"',
  '\n  a: 1\n  2: two\n  no: three\n  ? long\n  : key\n  a: again',
  '\n  <<: [{a: 1, b: 1}, {b: 2, c: 2}]\n  a: 3',
];

/** What a user may ask to have written, much of it trying to be syntax. */
export const WRITTEN_VALUES: Value[] = [
  ...words(String.raw`
    192.0.2.99 2001:db8::9 1 1.0 007 1e3 1j 1+2j True yes null ~ None 22:22 2024-01-02 = << --- # ;
    a#b it's "q" \ \n $HOME [a] {a} {{1}} *a &a !a - b'x' 1,2 %a @a 노드 😀 ... a: |
  `),
  '',
  ' padded ',
  'a # b',
  'a: b',
  'x evil=1',
  'x\n[evil]\nintruder',
  'x\r\nevil:\n  hosts:\n    intruder:',
  'a\u2028b\x85c\fd\0e\x7f',
  '{{ ansible_host }}',
  `{{ lookup('env', "HOME") }}`,
  null,
  true,
  -7,
  new Float(2),
  new Float(1e-7),
  [],
  ['dedicated=gpu:NoSchedule', 1, ['a, b']],
  new Map(),
  new Map<string, Value>([
    ['node-role.kubernetes.io/gpu', ''],
    ['yes', new Map([['a b', 'true']])],
    ['<<', null],
  ]),
  new UnsafeText('{{ raw }}'),
  new VaultText('$ANSIBLE_VAULT;1.1;AES256\n6162\n'),
];
