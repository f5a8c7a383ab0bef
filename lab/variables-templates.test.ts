import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { findRelease, readInventory, runView } from '@/lib/core/inventory';
import { sourceFrom } from '@/test/inventory';
import { damaged, Dice, seeds } from '@/test/inventory-dice';
import { generateTemplate, TEMPLATE_VARIABLES } from '@/test/jinja-generator';
import { asAnswer, resolveWithAnsible } from './support/ansible-variables';

const COUNT = Number(process.env.QUORATE_TEMPLATES ?? 3_000);
const HOST = 'n1.example.com';

/** Ansible slows down as one host's variables grow in number. */
const BATCH = 250;

function batchOf(number: number) {
  const templates = seeds(BATCH).map((offset) => {
    const dice = new Dice(number * BATCH + offset);
    const template = generateTemplate(dice);
    return [`t${offset}`, dice.oneIn(10) ? damaged(dice, template) : template];
  });
  const source = sourceFrom({
    'hosts.ini': `[etcd]\n${HOST}\n`,
    'group_vars/all/known.yml': TEMPLATE_VARIABLES,
    'group_vars/all/templates.json': JSON.stringify(Object.fromEntries(templates)),
  });
  return { source, names: templates.map(([name]) => name) };
}

test('a generated template is either unknown or has the value that Ansible gives it', (context) => {
  const batches = seeds(COUNT / BATCH).map(batchOf);
  const answers = resolveWithAnsible(context, batches).map(({ hosts }) => hosts[HOST]);

  const compared = batches.flatMap(({ source, names }, index) => {
    const view = runView(readInventory(source), findRelease('v2.32.0'));
    return names.flatMap((name) => {
      const ours = view.resolve(HOST, name);
      if (ours.state !== 'known') return [];
      return [
        { template: ours.winner.raw, ours: asAnswer(ours.value), ansible: answers[index][name] },
      ];
    });
  });
  const valid = answers.flatMap(Object.values).filter((answer) => 'value' in answer).length;
  console.info(`${COUNT} templates: Ansible evaluates ${valid}, Quorate ${compared.length}`);

  const wrong = compared.filter(({ ours, ansible }) => !isDeepStrictEqual(ours, ansible));
  expect(wrong.map((each) => JSON.stringify(each))).toEqual([]);
  // Answering "unknown" to everything would never be wrong.
  expect(compared.length).toBeGreaterThan(valid * 0.7);
});
