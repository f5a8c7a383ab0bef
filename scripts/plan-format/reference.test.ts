import { readFileSync } from 'node:fs';
import Ajv from 'ajv/dist/2020';
import { expect, test } from 'vitest';
import { HEALTHY, planWith } from '@/test/evidence';
import { replace } from '@/test/plans';
import { planFormatFiles } from './reference';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const accepts = new Ajv({ validateFormats: false }).compile(readJson('docs/plan.schema.json'));
const plan = JSON.parse(JSON.stringify(planWith([replace('cp1', 'cp4')], HEALTHY)));

test('the published files are current; `npm run docs:plan-format` rewrites them', async () => {
  for (const [path, text] of await planFormatFiles()) expect(readFileSync(path, 'utf8')).toBe(text);
});

test('the schema accepts a stored plan, and a new one with every kind of step', () => {
  expect(new Set(plan.steps.map(({ kind }) => kind)).size).toBe(5);
  for (const one of [plan, readJson('lib/core/plan/file/fixtures/format-1.json')]) {
    expect(accepts(one) || accepts.errors).toBe(true);
  }
});

test.each([{ kind: 'reboot' }, { argv: 'cluster.yml' }, { where: { on: 'hosts' } }])(
  'it refuses a step with %j',
  (fault) => {
    const step = plan.steps.find(({ kind }) => kind === 'playbook');
    expect(accepts({ ...plan, steps: [{ ...step, ...fault }] })).toBe(false);
  },
);
