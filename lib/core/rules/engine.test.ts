import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeCluster, findRelease } from '@/lib/core/inventory';
import { simulate } from '@/lib/core/simulate';
import { inventoryFrom } from '@/test/inventory';
import { add, clusterFiles, planFor } from '@/test/plans';
import { RULE_CATALOGUE } from './catalogue';
import { rulesMarkdown } from './docs';
import { judge } from './engine';

test('a rule that throws blocks the plan', () => {
  const cluster = describeCluster(inventoryFrom(clusterFiles()), findRelease('v2.30.0'));
  const broken = { id: 'broken', checkPlan: () => JSON.parse('{') };
  const judgement = judge([broken], { cluster, trace: simulate({ cluster, down: new Set() }, []) });
  expect(judgement.verdict).toBe('blocked');
  expect(judgement.findings[0].message).toContain('could not be checked');
});

test('every rule reports on every plan', () => {
  const { rules } = planFor([add('w4')]);
  expect(rules.map(({ rule }) => rule)).toEqual(RULE_CATALOGUE.map(({ id }) => id));
  expect(rules).toContainEqual({ rule: 'facts-before-limit', outcome: 'passed' });
  expect(rules).toContainEqual({ rule: 'removal-target', outcome: 'not-applicable' });
});

test('every rule has its own id, an explanation and a test file', () => {
  const tests = Object.keys(import.meta.glob('./*/*.test.ts')).map((path) =>
    path.split('/').at(-1),
  );
  expect(new Set(RULE_CATALOGUE.map(({ id }) => id)).size).toBe(RULE_CATALOGUE.length);
  for (const { id, firesWhen, why, fix } of RULE_CATALOGUE) {
    expect(id).toMatch(/^[a-z]+(-[a-z]+)*$/);
    for (const sentence of [firesWhen, why, fix]) expect(sentence, id).toMatch(/\S.*\.$/);
    expect(tests).toContain(`${id}.test.ts`);
  }
});

test('docs/rules.md is current; `npm run docs:rules` rewrites it', () => {
  expect(readFileSync('docs/rules.md', 'utf8')).toBe(rulesMarkdown(RULE_CATALOGUE));
});
