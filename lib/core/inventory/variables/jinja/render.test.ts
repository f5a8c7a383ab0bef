import { describe, expect, test } from 'vitest';
import { valueToJson, type ValueMap } from '@/lib/core/model';
import { damaged, Dice, seeds } from '@/test/inventory-dice';
import { generateTemplate, TEMPLATE_VARIABLES } from '@/test/jinja-generator';
import { viewOf } from '@/test/variables';
import { parseYaml } from '../../files/yaml/document';
import { Budget, LimitReached, Undefined } from './operand';
import { renderValue } from './render';

function resolve(template: string) {
  const files = {
    'group_vars/all.yml': TEMPLATE_VARIABLES,
    'host_vars/w1.json': JSON.stringify({ it: template }),
  };
  return viewOf(files).resolve('w1', 'it');
}

describe('a template has the value that Ansible gives it', () => {
  test.each([
    ['{{ count }}', 7],
    ['{{ count }}{{ digits }}', '742'],
    ['{{ flag }}/{{ ratio }}/{{ nothing }}', 'True/2.0/'],
    ['{{ settings.port + 1 }}', 6444],
    ["{{ 1 == '1' }}", false],
    ['{{ -7 // 2 }} {{ -7 % 2 }} {{ 6 / 2 }}', '-4 1 3.0'],
    ["{{ missing | default('d') }}", 'd'],
    ["{{ missing.a.b | lower | default('d') }}", 'd'],
    ["{{ broken | default('d') }}", 'd'],
    ["{{ nothing | default('d') }}", null],
    ["{{ blank | default('d', true) }}", 'd'],
    ["{{ count | default(lookup('env', 'X')) }}", 7],
    ['{{ half.good }}', 1],
    ['{{ off_text | bool }}', false],
    ["{{ 'a' if off_text else 'b' }}", 'a'],
    ["{{ version is version('v1.9', '>') }}", true],
    ["{{ version | regex_replace('^v(\\d+)\\.(\\d+).*', '\\1-\\2') }}", '1-30'],
    ["{{ 'gpu%02d' | format(count) }}", 'gpu07'],
    [
      "{{ groups.kube_node | map('extract', hostvars, 'ip') | join(',') }}",
      '198.51.100.1,198.51.100.2',
    ],
    ["{{ '2001:db8::1' | ansible.utils.ipwrap }}", '[2001:db8::1]'],
    ["{% for n in numbers -%}\n {{ n }}{{ ',' if not loop.last }}\n{%- endfor %}\n", '3,1,2\n'],
    ['{{ literal }}', '{{ count }}'],
    ['{{ settings.constructor is defined }}', false],
  ])('%s', (template, expected) => {
    const resolution = resolve(template);
    expect(resolution.state === 'known' ? valueToJson(resolution.value) : resolution).toEqual(
      expected,
    );
  });
});

describe('anything else is unknown, with the reason', () => {
  test.each(
    [
      ["{{ lookup('pipe', 'date') }}", 'lookup'],
      ["{{ ansible_default_ipv4.address | default('192.0.2.1') }}", 'ansible_default_ipv4'],
      ['{{ ansible_hostname is defined }}', 'ansible_hostname'],
      ['{{ inventory_dir }}/x', 'inventory_dir'],
      ["{{ ssl_ca_dirs | default('x') }}", 'has not recorded'],
      ["{{ fallback_ip | default('x') }}", 'may set while it runs'],
      ["{{ word | hash('sha1') | default('x') }}", 'the hash filter'],
      ['{{ flag or count | no_such }}', 'the no_such filter'],
      ['{{ missing }}', 'missing, which is undefined'],
      ['{{ half }}', 'missing, which is undefined'],
      ['{{ count if false }}', 'no "else"'],
      ['{{ keyed | string }}', 'may not be text'],
      ['{{ count', 'not valid'],
      ['{{ it }}', 'refers to itself'],
      ['{{ 9 ** 99 }}', 'very large'],
      ["{{ word is match('(a+)+$') }}", 'regular expression'],
      [`{{ ${'('.repeat(5_000)}1${')'.repeat(5_000)} }}`, 'deeper than'],
      [`{{ 1${' + 1'.repeat(4_000)} }}`, 'deeper than'],
      [`${'{% for a in word %}'.repeat(9)}x${'{% endfor %}'.repeat(9)}`, 'steps'],
      [`{% set a = word %}${'{% set a = a ~ a %}'.repeat(60)}{{ a }}`, 'longer than'],
      [`{% set a = [1] %}${'{% set a = [a, a] %}'.repeat(60)}{{ a }}`, 'steps'],
      [`{% set a = [1] %}${'{% set a = a + a %}'.repeat(60)}{{ a }}`, 'steps'],
    ].map(([template, reason]) => [template.slice(0, 70), template, reason]),
  )('%s', (_, template, reason) => {
    expect(resolve(template)).toMatchObject({
      state: 'unknown',
      reason: expect.stringContaining(reason),
    });
  });
});

test('generated and damaged templates never make the evaluator throw', () => {
  const variables = parseYaml(TEMPLATE_VARIABLES, 'variables.yml') as ValueMap;
  const lookUp = (name: string) =>
    variables.has(name) ? variables.get(name)! : new Undefined(name);
  const crashes = seeds(20_000).flatMap((seed) => {
    const dice = new Dice(seed);
    const template = seed % 2 ? generateTemplate(dice) : damaged(dice, generateTemplate(dice));
    try {
      renderValue(template, { lookUp, budget: new Budget() });
      return [];
    } catch (thrown) {
      return thrown instanceof LimitReached ? [] : [{ seed, template, thrown }];
    }
  });
  expect(crashes).toEqual([]);
});
