import type { Dice } from './inventory-dice';

/** The variables that generated templates refer to, as YAML. */
export const TEMPLATE_VARIABLES = `
word: Node-1.example.com
version: v1.30.4
digits: "42"
blank: ""
spaced: "  two words "
count: 7
zero: 0
ratio: 2.0
flag: true
off_text: "no"
nothing: null
names: [b, A, a, c]
numbers: [3, 1, 2]
nested: [[1, null], [a]]
empty: []
settings: { port: 6443, name: api, items: 1, inner: { deep: yes } }
keyed: { on: a, 2: b }
records: [{ name: a, size: 1 }, { name: b }]
derived: "{{ count }}"
broken: "{{ missing }}/x"
half: { good: 1, bad: "{{ missing }}" }
literal: !unsafe "{{ count }}"
`;

const NAMES = [...TEMPLATE_VARIABLES.matchAll(/^\w+/gm)].map(([name]) => name);
const ATOMS = [
  ...NAMES,
  ...`missing missing inventory_hostname inventory_hostname_short group_names groups.all 0 1 2 -3 1.5
    true false none 'a' '' '.' '1.30.4' '3.7' 'yes' "True" '1e3' [] [1,'a'] {'a':1} settings.port
    settings.absent settings['items'] half.good half.bad names[0] names[-1] names[9] numbers.0
    word[0] nothing.x missing.a.b hostvars[inventory_hostname].count hostvars.nobody.count`.split(
    /\s+/,
  ),
];
const FILTERS =
  `bool int int(5) float string lower upper trim length list first last sort min max unique
  flatten dict2items type_debug mandatory basename join join(',') split split('.') replace('e','E')
  default default('d') d(1,true) default('d',boolean=true) ternary('y','n') combine({'port':1})
  regex_replace('^v','') regex_replace('(\\d+)\\.(\\d+).*','\\2-\\1') regex_replace('e*','-') map('upper') map('int')
  map(attribute='name') map(attribute='size') map('extract',hostvars,'count') map('default','x') select reject
  select('string') select('defined') reject('equalto','a') select('match','[ab]') selectattr('size','defined')
  rejectattr('name','==','a') format(3) ansible.builtin.bool to_json`.split(/\s+/);
const TESTS =
  `defined undefined none true false boolean string number mapping even odd divisibleby(2)
  version('1.30','>=') version('v1.30.4') version('1.9','lt') match('v?\\d') search('e.a|^a$') in(names) eq(7)`.split(
    /\s+/,
  );
const SUFFIXES =
  `[0] [1:] [:-1] [1:2] .name ['port'] .split('.') .split() .lower() .strip() .keys() .values()
  .get('port') .get('x',1) .startswith('v') .index('a') .replace('.','_') .join(names)`.split(
    /\s+/,
  );
const OPERATORS = [
  '+',
  '-',
  '*',
  '/',
  '//',
  '%',
  '**',
  '~',
  '~',
  '==',
  '!=',
  '<',
  '>=',
  'in',
  'not in',
  'and',
  'or',
];

function expression(dice: Dice, depth: number): string {
  if (depth === 0) return dice.pick(ATOMS);
  const inner = () => {
    const text = expression(dice, dice.below(depth));
    return dice.oneIn(2) ? `(${text})` : text;
  };
  return dice.pick([
    () => `${inner()} | ${dice.pick(FILTERS)}`,
    () => `${inner()} | ${dice.pick(FILTERS)}`,
    () => `${inner()} | ${dice.pick(FILTERS)} | ${dice.pick(FILTERS)}`,
    () => `${inner()} | default(${inner()})`,
    () => `${inner()} ${dice.pick(OPERATORS)} ${inner()}`,
    () => `${inner()} ${dice.pick(OPERATORS)} ${inner()} ${dice.pick(OPERATORS)} ${inner()}`,
    () => `${inner()} is ${dice.pick(['', 'not '])}${dice.pick(TESTS)}`,
    () => `${inner()}${dice.pick(SUFFIXES)}`,
    () => `${inner()} if ${inner()}${dice.oneIn(4) ? '' : ` else ${inner()}`}`,
    () => `${dice.pick(['not ', '-', "'%s' % ", "'n%03d' % "])}${inner()}`,
    () => `[${inner()}, ${inner()}]`,
  ])();
}

export function generateTemplate(dice: Dice, depth = 2): string {
  const text = () =>
    dice.pick([
      '',
      '',
      '',
      'x',
      ' y ',
      '\n',
      '/z\n',
      '{# note #}\n',
      '{% raw %}{{ a }}{% endraw %}',
    ]);
  const sign = () => dice.pick(['', '', '-']);
  const tag = (content: string) => `{%${sign()} ${content} ${sign()}%}`;
  const value = () => expression(dice, dice.below(4));
  const output = () => `{{${sign()} ${value()} ${sign()}}}`;
  if (depth === 0 || !dice.oneIn(3)) return output();
  const body = () => text() + generateTemplate(dice, depth - 1) + text();
  return dice.pick([
    body,
    () => body() + body(),
    () => `${tag(`if ${value()}`)}${body()}${tag('endif')}${text()}`,
    () =>
      `${tag(`if ${value()}`)}${body()}${tag(`elif ${value()}`)}${text()}${tag('else')}${body()}${tag('endif')}`,
    () =>
      `${tag(`for count in ${dice.pick(NAMES)}`)}{{ count }}{{ ',' if not loop.last }}${body()}${tag('endfor')}`,
    () => `${tag(`set word = ${value()}`)}${text()}{{ word }}`,
  ])();
}
