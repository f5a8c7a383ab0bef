import { expect, test } from 'vitest';
import { valueToJson } from '../../model';
import { parseExtraVars } from './extra-vars';

test.each([
  [['node=w1 reset_nodes=false n=1'], { node: 'w1', reset_nodes: 'false', n: '1' }],
  [
    [`a="two words" b='x=y' c={{ d | lower }} e=`],
    { a: 'two words', b: 'x=y', c: '{{ d | lower }}', e: '' },
  ],
  [['{"node":"w1","reset_nodes":false}'], { node: 'w1', reset_nodes: false }],
  [["{'flag': yes, n: 2}"], { flag: true, n: 2 }],
  [['a=1', '{"a":2}'], { a: 2 }],
  [['w3', ''], {}],
])('-e %j gives %j', (texts, expected) => {
  const { vars, unreadable } = parseExtraVars(texts);
  expect([valueToJson(vars), unreadable]).toEqual([expected, []]);
});

test.each(['@vars.yml', './vars.yml', '{"a":', '[1]', 'a="open'])('-e %s is unreadable', (text) => {
  expect(parseExtraVars([text, 'b=1'])).toEqual({
    vars: new Map([['b', '1']]),
    unreadable: [text],
  });
});
