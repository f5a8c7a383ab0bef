import { expect } from '@playwright/test';
import { blockOutput } from '../../test/check-blocks';
import { passingOutput } from '../../test/run-output';

/**
 * Each turn of a guided run, once its page shows it: a step, or a block of checks. `output` is what
 * a cluster prints on which all goes well, where the page asks for that.
 */
export async function* turnsOf(page, client) {
  const look = async () => (await client.ok('GET', new URL(page.url()).pathname)).run;
  const heading = page
    .getByRole('region', { name: 'Next step' })
    .getByRole('heading', { level: 2 });
  for (let run = await look(); run.next; run = await look()) {
    const { index, block, needsRecap } = run.next;
    const { step, number, awaitsGo } = run.progress.steps[index];
    await expect(heading).toContainText(block ? `Steps ${number} to` : `Step ${number} of`);
    if (awaitsGo) {
      yield { button: 'Go' };
    } else if (block) {
      const checks = run.progress.steps.filter((one) => block.steps.includes(one.step.id));
      const outputs = checks.map((one) => passingOutput(one.step));
      yield { button: 'Check the output', output: blockOutput(block.command, outputs) };
    } else if (step.kind === 'check' || needsRecap) {
      yield { button: 'Check the output', output: passingOutput(step) };
    } else {
      yield { button: /^(It is done|The edit is made|It went as expected)$/ };
    }
    await expect.poll(async () => (await look()).sequence).toBeGreaterThan(run.sequence);
  }
}
